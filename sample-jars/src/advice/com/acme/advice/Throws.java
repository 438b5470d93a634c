package com.acme.advice;

/** An error message, before and after it moves. */
final class Throws {
    static final class Before {
        static long run(String text, int radix) {
            long value = 0;
            for (int i = 0; i < text.length(); i++) {
                char c = text.charAt(i);
                int digit = Character.digit(c, radix);
                if (digit < 0) {
                    throw new IllegalArgumentException("'" + c + "' at " + i + " of '" + text + "' is not a digit in base " + radix);
                }
                value = value * radix + digit;
            }
            return value;
        }
    }

    static final class After {
        static long run(String text, int radix) {
            long value = 0;
            for (int i = 0; i < text.length(); i++) {
                char c = text.charAt(i);
                int digit = Character.digit(c, radix);
                if (digit < 0) {
                    throw badDigit(text, radix, i, c);
                }
                value = value * radix + digit;
            }
            return value;
        }

        private static RuntimeException badDigit(String text, int radix, int i, char c) {
            return new IllegalArgumentException("'" + c + "' at " + i + " of '" + text + "' is not a digit in base " + radix);
        }
    }
}
