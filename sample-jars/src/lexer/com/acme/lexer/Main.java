package com.acme.lexer;

import java.util.Random;

/** Lexes made-up source code. Lexer.next is over 8000 bytes, so HotSpot only ever interprets it. */
public final class Main {
    private static final String[] NAMES = {"index", "total", "buffer", "x1", "result", "count", "value", "classes"};
    private static final String SYMBOLS = "(){};=+.";

    public static void main(String[] arguments) {
        int rounds = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 500;
        char[] text = source(20_000);
        long start = System.nanoTime();
        long checksum = 0;
        for (int round = 0; round < rounds; round++) {
            checksum = checksum * 31 + checksum(text);
        }
        System.out.println("checksum " + Long.toHexString(checksum));
        System.out.println((System.nanoTime() - start) / 1_000_000 + " ms");
    }

    private static long checksum(char[] text) {
        Lexer lexer = new Lexer(text);
        long checksum = 0;
        for (int token = lexer.next(); token != Lexer.END; token = lexer.next()) {
            checksum = checksum * 31 + token;
        }
        return checksum;
    }

    private static char[] source(int tokens) {
        Random random = new Random(1);
        StringBuilder text = new StringBuilder();
        for (int token = 0; token < tokens; token++) {
            int kind = random.nextInt(10);
            if (kind < 2) {
                text.append(Lexer.KEYWORDS[random.nextInt(Lexer.KEYWORDS.length)]);
            } else if (kind < 6) {
                text.append(NAMES[random.nextInt(NAMES.length)]);
            } else if (kind < 7) {
                text.append(random.nextInt(100_000));
            } else {
                text.append(SYMBOLS.charAt(random.nextInt(SYMBOLS.length())));
            }
            text.append(' ');
        }
        return text.append('\0').toString().toCharArray();
    }
}
