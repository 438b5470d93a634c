package com.acme.advice;

/** A catch block that hands on a value, before and after it moves. */
final class Catch {
    static final class Before {
        static int run(String text, int line, java.util.List<String> errors) {
            int value;
            try {
                value = Integer.parseInt(text.trim());
            } catch (NumberFormatException e) {
                errors.add("line " + line + ": '" + text + "' is no number: " + e.getMessage());
                value = -line;
            }
            return value * 2;
        }
    }

    static final class After {
        static int run(String text, int line, java.util.List<String> errors) {
            int value;
            try {
                value = Integer.parseInt(text.trim());
            } catch (NumberFormatException e) {
                value = recover(text, line, errors, e);
            }
            return value * 2;
        }

        private static int recover(String text, int line, java.util.List<String> errors, Exception e) {
            errors.add("line " + line + ": '" + text + "' is no number: " + e.getMessage());
            return -line;
        }
    }
}
