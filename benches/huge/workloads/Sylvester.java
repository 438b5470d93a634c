// jars: net.sourceforge.f2j:arpack_combined_all:0.1
// methods: Dtrsyl.dtrsyl
import org.netlib.lapack.Dtrsyl;
import org.netlib.util.doubleW;
import org.netlib.util.intW;

/** Solves AX + XB = C with LAPACK translated from Fortran: nested loops over many floating-point locals. */
public class Sylvester extends Workload {
    static final int N = 24;

    final double[] a = triangular();
    final double[] b = triangular();
    final double[] c = random.doubles(N * N).toArray();

    double[] triangular() {
        double[] matrix = new double[N * N];
        for (int column = 0; column < N; column++) {
            for (int row = 0; row < column; row++) matrix[column * N + row] = random.nextDouble();
            matrix[column * N + column] = 2 + random.nextDouble();
        }
        return matrix;
    }

    long step() {
        double[] x = c.clone();
        var status = new intW(0);
        Dtrsyl.dtrsyl("N", "N", 1, N, N, a, 0, N, b, 0, N, x, 0, N, new doubleW(0), status);
        if (status.val != 0) throw new AssertionError("dtrsyl returned " + status.val);
        return java.util.Arrays.hashCode(x);
    }

    public static void main(String[] arguments) throws Exception {
        new Sylvester().run(arguments);
    }
}
