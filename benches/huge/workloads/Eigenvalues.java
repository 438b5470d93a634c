// jars: net.sourceforge.f2j:arpack_combined_all:0.1
// methods: Dhgeqz.dhgeqz
import java.util.Arrays;
import org.netlib.lapack.Dggev;
import org.netlib.util.intW;

/** Finds generalised eigenvalues by QZ iteration: tight numeric loops in a web of jumps, translated from Fortran. */
public class Eigenvalues extends Workload {
    static final int N = 40;

    final double[] a = random.doubles(N * N).toArray();
    final double[] b = random.doubles(N * N).toArray();

    long step() {
        double[] real = new double[N];
        double[] imaginary = new double[N];
        double[] divisors = new double[N];
        double[] noVectors = new double[1];
        double[] work = new double[16 * N];
        var status = new intW(0);
        Dggev.dggev("N", "N", N, a.clone(), 0, N, b.clone(), 0, N, real, 0, imaginary, 0, divisors, 0,
                noVectors, 0, 1, noVectors, 0, 1, work, 0, work.length, status);
        if (status.val != 0) throw new AssertionError("dggev returned " + status.val);
        return Arrays.deepHashCode(new double[][] {real, imaginary, divisors});
    }

    public static void main(String[] arguments) throws Exception {
        new Eigenvalues().run(arguments);
    }
}
