import java.nio.file.Files;
import java.nio.file.Paths;

/** Prints a program that calls big methods and constructors at known rates. */
public class Heat {
    public static void main(String[] args) throws Exception {
        String work = "x = x * 31 + (x >>> 7);\n".repeat(40);
        Files.writeString(Paths.get("Rates.java"), String.join("\n",
            "public class Rates {",
            "  static class Rare { int y; Rare(int x) { " + work + " y = x; } }",
            "  static class Common { int y; Common(int x) { " + work + " y = x; } }",
            "  static int always(int x) { " + work + " return x; }",
            "  static int seldom(int x) { " + work + " return x; }",
            "  static int step(int i) {",
            "    int x = always(i) + new Common(i).y;",
            "    return i % 500 == 0 ? seldom(x) + new Rare(x).y : x;",
            "  }",
            "  public static void main(String[] args) {",
            "    int sum = 0;",
            "    for (int i = 0; i < 30000; i++) sum += step(i);",
            "    System.out.println(sum);",
            "  }",
            "}"));
    }
}
