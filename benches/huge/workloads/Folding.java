// jars: org.apache.lucene:lucene-analysis-common:9.12.3 org.apache.lucene:lucene-core:9.12.3
// methods: ASCIIFoldingFilter.foldToASCII
import org.apache.lucene.analysis.core.WhitespaceTokenizer;
import org.apache.lucene.analysis.miscellaneous.ASCIIFoldingFilter;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;

public class Folding extends Workload {
    final String input = records(1000, "\n", "%3$s příliš žluťoučký déjà Größe ﬁn “%2$s” Ⓐ");

    long step() throws Exception {
        var tokenizer = new WhitespaceTokenizer();
        tokenizer.setReader(new java.io.StringReader(input));
        long sum = 0;
        try (var folded = new ASCIIFoldingFilter(tokenizer)) {
            var term = folded.addAttribute(CharTermAttribute.class);
            for (folded.reset(); folded.incrementToken(); ) sum = sum * 31 + term.hashCode();
        }
        return sum;
    }

    public static void main(String[] arguments) throws Exception {
        new Folding().run(arguments);
    }
}
