import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The classes that one loader searches: its own, and then those of the scope around it. */
final class Scope {
    static final int RELEASE = Runtime.version().feature();

    /** {@code archive} rises along the search path; {@code version} is 0 for a base entry. */
    private record Copy(int archive, int version, Entry.ClassFile entry) {}

    private final Scope outer;
    private final Map<String, List<Copy>> copies = new HashMap<>();
    private final Loader loader = new Loader(name -> {
        Entry.ClassFile found = find(name, RELEASE);
        return found == null ? null : found::bytes;
    });

    Scope(Scope outer) {
        this.outer = outer;
    }

    Loader loader() {
        return loader;
    }

    void add(String name, int archive, int version, Entry.ClassFile entry) {
        copies.computeIfAbsent(name, _ -> new ArrayList<>(1))
            .add(new Copy(archive, version, entry));
    }

    /** The first archive wins; within it the highest version, and then the last duplicate. */
    Entry.ClassFile find(String name, int release) {
        Copy best = null;
        for (Copy copy : copies.getOrDefault(name, List.of())) {
            if (copy.version <= release && (best == null || copy.archive < best.archive
                    || copy.archive == best.archive && copy.version >= best.version)) {
                best = copy;
            }
        }
        return best != null ? best.entry : outer != null ? outer.find(name, release) : null;
    }

    /** For short-lived loaders, which ask for the same classes again and again. */
    Loader.Bytes cachedBytes(String name, int release) {
        Entry.ClassFile found = find(name, release);
        return found == null ? null : found::cachedBytes;
    }
}
