// jars: com.appmattus.crypto:cryptohash-jvm:0.10.1 org.jetbrains.kotlin:kotlin-stdlib:1.9.25
// methods: KeccakCore.processBlock
import com.appmattus.crypto.Algorithm;

/** Hashes with Keccak-256, written in Kotlin: unrolled rounds of arithmetic on longs, in one loop. */
public class Keccak extends Workload {
    final byte[] input = words(2000).getBytes(java.nio.charset.StandardCharsets.UTF_8);

    long step() {
        return java.util.Arrays.hashCode(Algorithm.Keccak256.INSTANCE.createDigest().digest(input));
    }

    public static void main(String[] arguments) throws Exception {
        new Keccak().run(arguments);
    }
}
