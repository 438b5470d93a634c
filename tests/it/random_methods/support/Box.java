package support;

public class Box implements AutoCloseable {
    public int count;
    public long total;

    public Box(int count, String label, long total) {
        this.count = count;
        this.total = total;
        Trace.log(label);
    }

    @Override
    public void close() { Trace.mayThrow(count); }

    @Override
    public String toString() { return count + "/" + total; }
}
