// jars: org.mvel:mvel2:2.5.2.Final
// methods: AbstractParser.nextToken
import java.util.HashMap;
import java.util.Map;
import org.mvel2.MVEL;

/** Evaluates rules as it parses them: a scanner of nested switches and loops. */
public class Mvel extends Workload {
    final String[] rules = records(100, "\n", "total = quantity * %4$s + shipping - %1$d;"
            + " total > threshold && customer != '%2$s' ? total - discount : total + shipping").split("\n");

    long step() {
        var variables = new HashMap<String, Object>(
                Map.of("quantity", 3, "shipping", 5, "threshold", 900, "discount", 20, "customer", "ka"));
        long sum = 0;
        for (String rule : rules) sum = sum * 31 + MVEL.eval(rule, variables).hashCode();
        return sum;
    }

    public static void main(String[] arguments) throws Exception {
        new Mvel().run(arguments);
    }
}
