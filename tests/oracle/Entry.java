import java.io.IOException;
import java.lang.ref.SoftReference;

/** A class file of an application, or an archive that the JVM cannot open. */
sealed interface Entry {
    String label();

    Verdict judge();

    record BrokenArchive(String label, IOException failure) implements Entry {
        @Override
        public Verdict judge() {
            return Verdict.of(failure);
        }
    }

    final class ClassFile implements Entry {
        private final String label;
        private final Scope scope;
        private final String filedName;
        private final int release;
        private final Loader.Bytes file;
        private volatile SoftReference<byte[]> cache = new SoftReference<>(null);

        /** {@code release} is the one at which the names that this class uses are resolved. */
        ClassFile(String label, Scope scope, String filedName, int release, Loader.Bytes file) {
            this.label = label;
            this.scope = scope;
            this.filedName = filedName;
            this.release = release;
            this.file = file;
        }

        @Override
        public String label() {
            return label;
        }

        byte[] bytes() throws IOException {
            return file.read();
        }

        byte[] cachedBytes() throws IOException {
            byte[] bytes = cache.get();
            if (bytes == null) {
                bytes = file.read();
                cache = new SoftReference<>(bytes);
            }
            return bytes;
        }

        /** The copy that its name finds shares the scope's loader. Any other needs its own. */
        @Override
        public Verdict judge() {
            if (label.endsWith("/module-info.class") || label.equals("module-info.class")) {
                return Verdict.ofModule(file::read);
            }
            if (isTheCopyThatLoads()) {
                Verdict verdict = Verdict.ofClass(
                    () -> scope.loader().defineOnce(filedName.replace('/', '.'), file));
                if (!mayBeMisfiled(verdict)) {
                    return verdict;
                }
            }
            Loader own = new Loader(name -> scope.cachedBytes(name, release));
            return Verdict.ofClass(() -> own.defineSubject(bytes()));
        }

        private boolean isTheCopyThatLoads() {
            return release == Scope.RELEASE && scope.find(filedName, release) == this
                && !Loader.platformOwns(filedName);
        }

        private static boolean mayBeMisfiled(Verdict verdict) {
            return verdict.message().contains("(wrong name: ")
                || verdict.message().startsWith("IllegalName")
                || verdict.name().equals("SecurityException");
        }
    }
}
