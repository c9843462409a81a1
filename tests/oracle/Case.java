import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/**
 * One class to judge, with the companions that it may load. On the wire every number is four bytes,
 * big-endian, and a string is its size and then its bytes:
 *
 * <pre>
 * id, is_module, class_in_jar (empty: the subject is a class), subject,
 * companion_count, { filed_name (empty: as declared), bytes }...
 * </pre>
 */
record Case(int id, boolean isModule, String classInJar, byte[] subject,
            Map<String, Loader.Bytes> companions) {
    /** Null at the end of the stream. */
    static Case read(DataInputStream in) {
        synchronized (in) {
            try {
                Case next = new Case(in.readInt(), in.readInt() != 0, new String(string(in)),
                                     string(in), new HashMap<>());
                for (int left = in.readInt(); left > 0; left--) {
                    next.addCompanion(string(in), string(in));
                }
                return next;
            } catch (EOFException end) {
                return null;
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }
    }

    private static byte[] string(DataInputStream in) throws IOException {
        byte[] bytes = new byte[in.readInt()];
        in.readFully(bytes);
        return bytes;
    }

    private void addCompanion(byte[] filedName, byte[] bytes) {
        companions.putIfAbsent(
            filedName.length == 0 ? DeclaredName.of(bytes) : new String(filedName), () -> bytes);
    }

    Verdict judge(Scope classPath) {
        if (isModule) {
            return Verdict.ofModule(() -> subject);
        }
        if (!classInJar.isEmpty()) {
            return judgeJar();
        }
        Loader loader = new Loader(name -> companions.containsKey(name)
            ? companions.get(name) : classPath.cachedBytes(name, Scope.RELEASE));
        return Verdict.ofClass(() -> loader.defineSubject(subject));
    }

    private Verdict judgeJar() {
        try {
            Path jar = Files.write(Files.createTempFile("oracle", ".jar"), subject);
            URL[] path = {jar.toUri().toURL()};
            try (var loader = new URLClassLoader(path, ClassLoader.getPlatformClassLoader())) {
                return Verdict.ofClass(() -> loader.loadClass(classInJar.replace('/', '.')));
            } finally {
                Files.delete(jar);
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
