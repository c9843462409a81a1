import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;

/** Lays out jars and directories as one application, as {@code classvet verify} defines it. */
final class Application {
    private static final Pattern ARCHIVE = Pattern.compile("(?is).*\\.(jar|war|ear|zip|jmod)");
    private static final Pattern LIBRARY =
        Pattern.compile("(BOOT-INF/lib/.*|WEB-INF/lib(-provided)?/[^/]*|lib/.*)\\.jar");
    private static final Pattern CONTAINER_CLASSES = Pattern.compile("^(BOOT|WEB)-INF/classes/");
    private static final Pattern VERSIONED =
        Pattern.compile("(?s)META-INF/versions/([89]|[1-9][0-9]{1,8})/(.*)");
    private static final String CLASS = ".class";

    private final List<Entry> entries = new ArrayList<>();
    private final Scope application = new Scope(null);
    private final Set<Path> searched = new HashSet<>();
    private int archiveCount;

    Application(List<String> inputs, List<String> classPath) throws IOException {
        for (String input : inputs) {
            addInput(Path.of(input));
        }
        for (String element : classPath) {
            if (element.endsWith("*")) {
                try (Stream<Path> files = Files.list(Path.of(element).resolveSibling(""))) {
                    files.filter(file -> file.toString().endsWith(".jar")).sorted()
                        .forEach(this::consult);
                }
            } else {
                consult(Path.of(element));
            }
        }
    }

    /** Those of the inputs, in order. */
    List<Entry> entries() {
        return entries;
    }

    Scope scope() {
        return application;
    }

    private static List<Path> filesUnder(Path directory) throws IOException {
        try (Stream<Path> files = Files.walk(directory)) {
            return files.filter(Files::isRegularFile).sorted().toList();
        }
    }

    private void addInput(Path input) throws IOException {
        boolean isDirectory = Files.isDirectory(input);
        for (Path file : isDirectory ? filesUnder(input) : List.of(input)) {
            if (file.toString().endsWith(CLASS)) {
                byte[] bytes = Files.readAllBytes(file);
                entries.add(addLoose(file, DeclaredName.of(bytes), () -> bytes));
            } else if (!isDirectory || ARCHIVE.matcher(file.toString()).matches()) {
                searched.add(file.toAbsolutePath().normalize());
                addArchive(file, entries);
            }
        }
    }

    private Entry addLoose(Path file, String name, Loader.Bytes bytes) {
        String filedName = name == null ? file.toString() : name;
        var entry =
            new Entry.ClassFile(file.toString(), application, filedName, Scope.RELEASE, bytes);
        application.add(filedName, archiveCount++, 0, entry);
        return entry;
    }

    /** Puts a class-path element on the search path. Like a JVM, skips one that it cannot read. */
    private void consult(Path element) {
        if (!searched.add(element.toAbsolutePath().normalize())) {
            return;
        }
        if (Files.isRegularFile(element)) {
            addArchive(element, new ArrayList<>());
            return;
        }
        try {
            for (Path file : filesUnder(element)) {
                String name = element.relativize(file).toString();
                if (name.endsWith(CLASS)) {
                    addLoose(file, withoutSuffix(name), () -> Files.readAllBytes(file));
                }
            }
        } catch (IOException skipped) {
            return;
        }
    }

    private void addArchive(Path file, List<Entry> report) {
        try {
            JarFile jar = new JarFile(file.toFile(), false);
            Manifest manifest = jar.getManifest();
            addEntries(jar, file.toString(), application, report);
            String urls =
                manifest == null ? null : manifest.getMainAttributes().getValue("Class-Path");
            if (urls != null && !urls.isBlank()) {
                followClassPath(file, urls);
            }
        } catch (IOException failure) {
            report.add(new Entry.BrokenArchive(file.toString(), failure));
        }
    }

    private void followClassPath(Path jar, String urls) {
        for (String url : urls.trim().split("\\s+")) {
            try {
                URI target = jar.toUri().resolve(url);
                if (target.getScheme().equals("file")) {
                    consult(Path.of(target));
                }
            } catch (IllegalArgumentException malformed) {
                continue;
            }
        }
    }

    private void addEntries(JarFile jar, String source, Scope scope, List<Entry> report)
            throws IOException {
        int archive = archiveCount++;
        Set<String> seen = new HashSet<>();
        Set<String> repeated = jar.stream().map(ZipEntry::getName)
            .filter(name -> !seen.add(name)).collect(Collectors.toSet());
        for (var all = jar.entries(); all.hasMoreElements(); ) {
            JarEntry entry = all.nextElement();
            String name = entry.getName();
            String label = source + "!/" + name;
            if (name.endsWith(CLASS) || name.endsWith(CLASS + "/") && entry.getSize() > 0) {
                // Only the entry just listed can be told from others of the same name.
                byte[] copy = repeated.contains(name) ? read(jar, entry) : null;
                Loader.Bytes bytes = () -> copy != null ? copy : read(jar, entry);
                String path = source.endsWith(".jmod") ? name.replaceFirst("^classes/", "") : name;
                report.add(addClass(label, path, scope, archive, jar.isMultiRelease(), bytes));
            } else if (ARCHIVE.matcher(name).matches()) {
                boolean isLoaded = LIBRARY.matcher(name).matches()
                    || source.endsWith(".ear") && name.endsWith(".jar");
                addNested(jar, entry, label, isLoaded ? scope : new Scope(scope), report);
            }
        }
    }

    private static Entry addClass(String label, String path, Scope scope, int archive,
                                  boolean isMultiRelease, Loader.Bytes bytes) {
        String name = withoutSuffix(CONTAINER_CLASSES.matcher(path).replaceFirst(""));
        Matcher versioned = VERSIONED.matcher(name);
        int version = versioned.matches() ? Integer.parseInt(versioned.group(1)) : 0;
        String filedName = version == 0 ? name : versioned.group(2);
        var entry = new Entry.ClassFile(label, scope, filedName,
                                        version == 0 ? Scope.RELEASE : version, bytes);
        if (version == 0 || isMultiRelease) {
            scope.add(filedName, archive, version, entry);
        }
        return entry;
    }

    private void addNested(JarFile jar, JarEntry entry, String source, Scope scope,
                           List<Entry> report) throws IOException {
        Path copy = Files.createTempFile("oracle", ".jar");
        try {
            Files.write(copy, read(jar, entry));
            addEntries(new JarFile(copy.toFile(), false), source, scope, report);
        } catch (IOException failure) {
            report.add(new Entry.BrokenArchive(source, failure));
        } finally {
            Files.delete(copy);
        }
    }

    /** As a class loader reads it: the declared number of bytes, whatever the checksum says. */
    private static byte[] read(JarFile jar, JarEntry entry) throws IOException {
        try (InputStream in = jar.getInputStream(entry)) {
            byte[] bytes = new byte[Math.toIntExact(entry.getSize())];
            if (in.readNBytes(bytes, 0, bytes.length) < bytes.length) {
                throw new IOException("the entry is shorter than it declares");
            }
            return bytes;
        }
    }

    private static String withoutSuffix(String name) {
        return name.substring(0, name.lastIndexOf(CLASS));
    }
}
