// jars: com.google.protobuf:protobuf-java:4.29.3
// protoc: 4.29.3
// methods: Wide$Row$Builder.mergeFrom Wide$Row.writeTo Wide$Row.getSerializedSize Wide$Row.hashCode Wide$Row.equals
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.Descriptors.FieldDescriptor;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import wide.Wide.Row;

/** Parses, writes, hashes and compares messages of 1,000 fields: long generated code, mostly without loops. */
public class Protobuf extends Workload {
    final byte[][] messages = new byte[20][];

    Protobuf() throws IOException {
        for (int i = 0; i < messages.length; i++) messages[i] = message();
    }

    /** Sets about half of the fields. */
    byte[] message() throws IOException {
        var bytes = new ByteArrayOutputStream();
        var output = CodedOutputStream.newInstance(bytes);
        for (FieldDescriptor field : Row.getDescriptor().getFields()) {
            if (random.nextBoolean()) continue;
            int number = field.getNumber();
            switch (field.getType()) {
                case STRING: output.writeString(number, word()); break;
                case DOUBLE: output.writeDouble(number, random.nextDouble()); break;
                case BOOL: output.writeBool(number, true); break;
                default: output.writeInt64(number, random.nextInt(100000));
            }
        }
        output.flush();
        return bytes.toByteArray();
    }

    long step() throws Exception {
        long sum = 0;
        for (byte[] message : messages) {
            Row row = Row.parseFrom(message);
            byte[] written = row.toByteArray();
            Row copy = Row.parseFrom(written);
            // A message's hash includes its descriptor's identity hash, so only its agreement is repeatable.
            if (!row.equals(copy) || row.hashCode() != copy.hashCode()) throw new AssertionError("the copy differs");
            sum = sum * 31 + java.util.Arrays.hashCode(written);
        }
        return sum;
    }

    public static void main(String[] arguments) throws Exception {
        new Protobuf().run(arguments);
    }
}
