// jars: edu.stanford.nlp:stanford-corenlp:4.5.7
// methods: PTBLexer.next
import edu.stanford.nlp.ling.Word;
import edu.stanford.nlp.process.PTBTokenizer;

/** Splits prose into tokens with a JFlex lexer: a tight table-driven loop before a large switch of actions. */
public class Tokens extends Workload {
    final String input = records(200, "\n", "Dr. %2$s said, \"%3$s isn't worth $%4$s (see no. %1$d).\" Well-known?");

    long step() {
        long sum = 0;
        for (Word word : PTBTokenizer.newPTBTokenizer(new java.io.StringReader(input)).tokenize()) {
            sum = sum * 31 + word.word().hashCode();
        }
        return sum;
    }

    public static void main(String[] arguments) throws Exception {
        new Tokens().run(arguments);
    }
}
