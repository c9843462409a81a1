import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.constant.ClassDesc;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.util.CheckClassAdapter;

/** The verifiers written in Java, each set up to run as fast as it can. */
public final class Peers {
    private static final String CLASS = ".class";
    private static final int MAJOR_VERSION_OFFSET = 6;

    private record Entry(ZipFile jar, ZipEntry entry) {
        InputStream open() {
            try {
                return jar.getInputStream(entry);
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }

        byte[] read() throws IOException {
            try (InputStream in = open()) {
                byte[] bytes = new byte[Math.toIntExact(entry.getSize())];
                in.readNBytes(bytes, 0, bytes.length);
                return bytes;
            }
        }
    }

    private Peers() {
    }

    /** Arguments: classfile|asm THREADS JAR... */
    public static void main(String[] args) throws IOException, InterruptedException {
        List<Entry> entries = new ArrayList<>();
        for (String path : List.of(args).subList(2, args.length)) {
            ZipFile jar = new ZipFile(new File(path));
            jar.stream().filter(entry -> entry.getName().endsWith(CLASS))
                .forEach(entry -> entries.add(new Entry(jar, entry)));
        }
        Predicate<byte[]> verifier =
            args[0].equals("asm") ? Peers::passesAsm : classFileVerifier(entries);

        AtomicInteger next = new AtomicInteger();
        AtomicInteger passed = new AtomicInteger();
        List<Thread> threads = new ArrayList<>();
        for (int count = Integer.parseInt(args[1]); count > 0; count--) {
            threads.add(Thread.ofPlatform().start(() -> {
                for (int i; (i = next.getAndIncrement()) < entries.size(); ) {
                    passed.addAndGet(passes(verifier, entries.get(i)) ? 1 : 0);
                }
            }));
        }
        for (Thread thread : threads) {
            thread.join();
        }
        System.out.println(entries.size() + " classes: " + passed + " pass");
    }

    private static boolean passes(Predicate<byte[]> verifier, Entry entry) {
        try {
            return verifier.test(entry.read());
        } catch (IOException | RuntimeException rejected) {
            return false;
        }
    }

    /** Supertypes are found by name and parsed once, without being loaded. */
    private static Predicate<byte[]> classFileVerifier(List<Entry> entries) {
        Map<String, Entry> byName = HashMap.newHashMap(entries.size());
        entries.forEach(entry -> byName.putIfAbsent(entry.entry().getName(), entry));
        ClassHierarchyResolver resolver = ClassHierarchyResolver
            .ofResourceParsing((ClassDesc type) -> {
                String descriptor = type.descriptorString();
                Entry entry = byName.get(descriptor.substring(1, descriptor.length() - 1) + CLASS);
                return entry == null ? null : entry.open();
            })
            .orElse(ClassHierarchyResolver.ofResourceParsing(ClassLoader.getPlatformClassLoader()))
            .cached(ConcurrentHashMap::new);
        ClassFile context = ClassFile.of(ClassFile.ClassHierarchyResolverOption.of(resolver));
        return bytes -> context.verify(bytes).isEmpty();
    }

    /**
     * ASM's quickest data-flow check, which tells no reference types apart and so needs no
     * hierarchy. Debian's ASM refuses versions after Java 20, whose format is the same.
     */
    private static boolean passesAsm(byte[] bytes) {
        ByteBuffer file = ByteBuffer.wrap(bytes);
        if (file.getShort(MAJOR_VERSION_OFFSET) > Opcodes.V20) {
            file.putShort(MAJOR_VERSION_OFFSET, (short) Opcodes.V20);
        }
        new ClassReader(bytes).accept(new CheckClassAdapter(null, true), ClassReader.SKIP_DEBUG);
        return true;
    }
}
