import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Reads a class file's own name without judging anything else in it. */
final class DeclaredName {
    private static final int POOL_COUNT_OFFSET = 8;

    private DeclaredName() {}

    /** Null if the bytes do not tell. */
    static String of(byte[] bytes) {
        try {
            ByteBuffer file = ByteBuffer.wrap(bytes);
            int[] contents = new int[file.getChar(POOL_COUNT_OFFSET)];
            int at = POOL_COUNT_OFFSET + 2;
            for (int index = 1; index < contents.length; index++) {
                int tag = file.get(at++);
                contents[index] = at;
                at += switch (tag) {
                    case 1 -> 2 + file.getChar(at);
                    case 7, 8, 16, 19, 20 -> 2;
                    case 15 -> 3;
                    case 5, 6 -> 8;
                    case 3, 4, 9, 10, 11, 12, 17, 18 -> 4;
                    default -> throw new IOException("undefined tag");
                };
                if (tag == 5 || tag == 6) {
                    index++;
                }
            }
            int text = contents[file.getChar(contents[file.getChar(at + 2)])];
            return new DataInputStream(new ByteArrayInputStream(bytes, text, bytes.length - text))
                .readUTF();
        } catch (IndexOutOfBoundsException | IOException malformed) {
            return null;
        }
    }
}
