import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;

/** Prints Lexer.java: a state machine with a state for each prefix of a keyword, as lexer generators write it. */
public class Generate {
    static final List<String> KEYWORDS = List.of((
        "abstract assert boolean break byte case catch char class const continue default do double else enum extends "
        + "false final finally float for goto if implements import instanceof int interface long native new null "
        + "package private protected public return short static strictfp super switch synchronized this throw throws "
        + "transient true try void volatile while").split(" "));
    static final String IS_LETTER = "c >= 'a' && c <= 'z'";
    static final String IS_DIGIT = "c >= '0' && c <= '9'";

    public static void main(String[] arguments) {
        TreeSet<String> prefixes = new TreeSet<>();
        for (String keyword : KEYWORDS) {
            for (int length = 0; length <= keyword.length(); length++) {
                prefixes.add(keyword.substring(0, length));
            }
        }
        List<String> states = new ArrayList<>(prefixes);
        int name = states.size();
        int number = name + 1;

        System.out.printf("""
            package com.acme.lexer;

            final class Lexer {
                static final String[] KEYWORDS = {"%s"};
                static final int END = 0, NAME = 1, NUMBER = 2, SYMBOL = 3, FIRST_KEYWORD = 4;

                private final char[] text;
                private int position;

                /** The text ends with a NUL. */
                Lexer(char[] text) {
                    this.text = text;
                }

                int next() {
                    int state = 0;
                    for (;; position++) {
                        char c = text[position];
                        switch (state) {
            """, String.join("\", \"", KEYWORDS));
        for (String prefix : states) {
            line("case " + states.indexOf(prefix) + ":");
            for (char letter = 'a'; letter <= 'z'; letter++) {
                if (prefixes.contains(prefix + letter)) {
                    move("c == '" + letter + "'", states.indexOf(prefix + letter));
                }
            }
            move(IS_LETTER, name);
            if (prefix.isEmpty()) {
                move(IS_DIGIT, number);
                move("c == ' '", 0);
                line("    if (c == 0) return END;");
                line("    position++;");
                line("    return SYMBOL;");
            } else {
                move(IS_DIGIT, name);
                int keyword = KEYWORDS.indexOf(prefix);
                line(keyword < 0 ? "    return NAME;" : "    return FIRST_KEYWORD + " + keyword + ";");
            }
        }
        line("case " + name + ":");
        move(IS_LETTER + " || " + IS_DIGIT, name);
        line("    return NAME;");
        line("default:");
        move(IS_DIGIT, number);
        line("    return NUMBER;");
        System.out.print("            }\n        }\n    }\n}\n");
    }

    static void move(String condition, int state) {
        line("    if (" + condition + ") { state = " + state + "; continue; }");
    }

    static void line(String text) {
        System.out.println(" ".repeat(16) + text);
    }
}
