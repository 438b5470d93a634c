// jars: nu.validator:htmlparser:1.4.16
// methods: Tokenizer.stateLoop
import org.xml.sax.*;

public class Html extends Workload {
    final String input = "<!DOCTYPE html><title>t</title>" + records(1000, "\n", "<div class=\"row item\" id=r%1$d><p>%3$s, with"
            + " <a href='/wiki/%2$s?x=1'>a link</a> &amp; %4$s.<br/></p><!-- %2$s --></div>");
    long sum;

    long step() throws Exception {
        sum = 0;
        var parser = new nu.validator.htmlparser.sax.HtmlParser(nu.validator.htmlparser.common.XmlViolationPolicy.ALLOW);
        parser.setContentHandler(new org.xml.sax.helpers.DefaultHandler() {
            public void startElement(String uri, String name, String qualified, Attributes attributes) {
                sum = sum * 31 + name.hashCode() + attributes.getLength();
            }

            public void characters(char[] text, int start, int length) {
                sum += length;
            }
        });
        parser.parse(new InputSource(new java.io.StringReader(input)));
        return sum;
    }

    public static void main(String[] arguments) throws Exception {
        new Html().run(arguments);
    }
}
