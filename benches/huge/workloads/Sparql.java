// jars: org.eclipse.rdf4j:rdf4j-queryparser-sparql:3.4.2 org.eclipse.rdf4j:rdf4j-queryalgebra-model:3.4.2 org.eclipse.rdf4j:rdf4j-query:3.4.2 org.eclipse.rdf4j:rdf4j-model:3.4.2 org.eclipse.rdf4j:rdf4j-util:3.4.2
// methods: SyntaxTreeBuilderTokenManager.jjMoveNfa_0

public class Sparql extends Workload {
    final String query = "PREFIX ex: <http://example.org/> SELECT * WHERE { VALUES ?s { "
            + records(300, " ", "<http://example.org/resource/%1$d> ex:item%1$d \"%3$s\" %4$s") + " } ?s ex:name ?n }";

    long step() throws Exception {
        return org.eclipse.rdf4j.query.parser.sparql.ast.SyntaxTreeBuilder.parseQuery(query).dump("").hashCode();
    }

    public static void main(String[] arguments) throws Exception {
        new Sparql().run(arguments);
    }
}
