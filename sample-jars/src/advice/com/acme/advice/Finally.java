package com.acme.advice;

/** A finally block that is copied three times, before and after it moves. */
final class Finally {
    static final class Before {
        static int run(java.util.Map<String, Integer> stock, String key, StringBuilder journal) {
            long start = System.nanoTime();
            try {
                if (!stock.containsKey(key)) {
                    return 0;
                }
                return stock.remove(key);
            } finally {
                journal.append("took ").append(System.nanoTime() - start).append(" ns for ").append(key);
                journal.append(System.lineSeparator());
            }
        }
    }

    static final class After {
        static int run(java.util.Map<String, Integer> stock, String key, StringBuilder journal) {
            long start = System.nanoTime();
            try {
                if (!stock.containsKey(key)) {
                    return 0;
                }
                return stock.remove(key);
            } finally {
                record(key, journal, start);
            }
        }

        private static void record(String key, StringBuilder journal, long start) {
            journal.append("took ").append(System.nanoTime() - start).append(" ns for ").append(key);
            journal.append(System.lineSeparator());
        }
    }
}
