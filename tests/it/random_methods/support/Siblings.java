package support;

/** Two public classes whose common superclass other packages cannot cast to. */
public final class Siblings {
    static class Hidden {
        @Override
        public String toString() { return getClass().getName(); }
    }

    public static final class Left extends Hidden {}

    public static final class Right extends Hidden {}
}
