import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

/**
 * For each jar named, prints the first four bytes that this JVM would define p.A from, or
 * "nothing". The bytes are no class, so the error on their magic number tells which they were.
 */
final class LoadFrom {
    private LoadFrom() {}

    public static void main(String[] jars) throws IOException {
        for (String jar : jars) {
            URL[] path = {Path.of(jar).toUri().toURL()};
            try (URLClassLoader loader = new URLClassLoader(path, null)) {
                System.out.println(loader.loadClass("p.A"));
            } catch (ClassNotFoundException absent) {
                System.out.println("nothing");
            } catch (ClassFormatError error) {
                int magic = Integer.parseUnsignedInt(error.getMessage().replaceAll("\\D", ""));
                byte[] bytes = ByteBuffer.allocate(Integer.BYTES).putInt(magic).array();
                System.out.println(new String(bytes, StandardCharsets.ISO_8859_1));
            }
        }
    }
}
