// jars: org.metricshub:jawk:5.0.00 org.metricshub:printf4j:0.9.08
// methods: AVM.interpret

public class Awk extends Workload {
    final String input = records(300, "\n", "%1$d %2$s %4$s %3$s");

    long step() throws Exception {
        return new org.metricshub.jawk.Awk().run("{ total[$2] += $3; for (i = 0; i < 40; i++) s = (s + i * $1) % 1000003;"
                + " if (length($4) > 4) n++ } END { print s, n, total[\"ka\"] }", input).hashCode();
    }

    public static void main(String[] arguments) throws Exception {
        new Awk().run(arguments);
    }
}
