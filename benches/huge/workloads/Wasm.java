// jars: com.dylibso.chicory:runtime:0.0.3 com.dylibso.chicory:wasm:0.0.3
// methods: Machine.eval
import com.dylibso.chicory.runtime.ExportFunction;
import com.dylibso.chicory.runtime.Module;
import com.dylibso.chicory.wasm.types.Value;

/** Interprets WebAssembly: a loop around a switch of many small cases. */
public class Wasm extends Workload {
    /** Exports f(n): {@code do { hash = hash * 31 + n; } while (--n != 0); return hash;} */
    static final byte[] MODULE = {
        0, 'a', 's', 'm', 1, 0, 0, 0,
        1, 6, 1, 0x60, 1, 0x7f, 1, 0x7f, // types
        3, 2, 1, 0, // functions
        7, 5, 1, 1, 'f', 0, 0, // exports
        10, 30, 1, 28, 1, 1, 0x7f, // code, with one local
        0x03, 0x40, // loop
        0x20, 1, 0x41, 31, 0x6c, 0x20, 0, 0x6a, 0x21, 1, // hash = hash * 31 + n
        0x20, 0, 0x41, 1, 0x6b, 0x22, 0, 0x0d, 0, 0x0b, // while (--n != 0)
        0x20, 1, 0x0b, // return hash
    };

    final ExportFunction function =
            Module.build(new java.io.ByteArrayInputStream(MODULE)).instantiate().getExport("f");

    long step() {
        return function.apply(Value.i32(2000))[0].asInt();
    }

    public static void main(String[] arguments) throws Exception {
        new Wasm().run(arguments);
    }
}
