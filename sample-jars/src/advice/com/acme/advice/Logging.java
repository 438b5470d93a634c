package com.acme.advice;

/** A guarded log call, before and after it moves. */
final class Logging {
    static final java.util.logging.Logger LOG = java.util.logging.Logger.getLogger("retry");

    static final class Before {
        static long run(String task, int attempt) {
            long delay = Math.min(100L << attempt, 60_000L);
            if (LOG.isLoggable(java.util.logging.Level.FINE)) {
                LOG.fine("retry " + attempt + " of " + task + " waits " + delay + " ms");
            }
            return delay + task.hashCode() % 50;
        }
    }

    static final class After {
        static long run(String task, int attempt) {
            long delay = Math.min(100L << attempt, 60_000L);
            logRetry(task, attempt, delay);
            return delay + task.hashCode() % 50;
        }

        private static void logRetry(String task, int attempt, long delay) {
            if (LOG.isLoggable(java.util.logging.Level.FINE)) {
                LOG.fine("retry " + attempt + " of " + task + " waits " + delay + " ms");
            }
        }
    }
}
