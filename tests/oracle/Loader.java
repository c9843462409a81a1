import java.io.IOException;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * A user class loader that adds no checks of its own, so that every error is the JVM's. Like the
 * JDK's application loader, it leaves each package of the JDK's modules to the JDK.
 */
final class Loader extends ClassLoader {
    interface Bytes {
        byte[] read() throws IOException;
    }

    private static final Set<String> PLATFORM_PACKAGES = ModuleLayer.boot().modules().stream()
        .flatMap(module -> module.getPackages().stream())
        .collect(Collectors.toSet());

    static {
        registerAsParallelCapable();
    }

    private final Function<String, Bytes> files;
    private String subjectName;
    private byte[] subject;

    /** {@code files} maps a name such as "demo/Foo" to its class file, or to null. */
    Loader(Function<String, Bytes> files) {
        super(getPlatformClassLoader());
        this.files = files;
    }

    static boolean platformOwns(String name) {
        return PLATFORM_PACKAGES.contains(
            name.substring(0, Math.max(0, name.lastIndexOf('/'))).replace('/', '.'));
    }

    /** Defines a class under the name that it declares, which from then on means this copy. */
    Class<?> defineSubject(byte[] bytes) {
        subjectName = DeclaredName.of(bytes);
        subject = bytes;
        // A loader that is asked for a class by name refuses java.* before it parses anything.
        boolean isProhibited = subjectName != null && subjectName.startsWith("java/");
        String name = isProhibited ? subjectName.replace('/', '.') : null;
        return defineClass(name, bytes, 0, bytes.length);
    }

    @Override
    protected Class<?> loadClass(String dottedName, boolean resolve) throws ClassNotFoundException {
        String name = dottedName.replace('.', '/');
        if (name.equals(subjectName) && !name.startsWith("java/")) {
            return defineOnce(dottedName, () -> subject);
        }
        if (platformOwns(name)) {
            return getParent().loadClass(dottedName);
        }
        Bytes file = files.apply(name);
        if (file == null) {
            throw new ClassNotFoundException(dottedName);
        }
        return defineOnce(dottedName, file);
    }

    /** Threads race instead of locking, since locks by name deadlock on a circular hierarchy. */
    Class<?> defineOnce(String dottedName, Bytes file) throws ClassNotFoundException {
        Class<?> loaded = findLoadedClass(dottedName);
        if (loaded != null) {
            return loaded;
        }
        try {
            byte[] bytes = file.read();
            return defineClass(dottedName, bytes, 0, bytes.length);
        } catch (IOException unreadable) {
            throw new ClassNotFoundException(dottedName, unreadable);
        } catch (LinkageError failure) {
            Class<?> winner = findLoadedClass(dottedName);
            if (winner == null) {
                throw failure;
            }
            return winner;
        }
    }
}
