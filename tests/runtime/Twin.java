import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** java -cp app Twin.java STEPS RESULTS [FLINK-JAR]: takes a script's steps on this JVM. */
public final class Twin {
    private final Map<String, ClassLoader> loaders = new HashMap<>();
    private final Map<ClassLoader, String> names = new HashMap<>();
    private final List<URLClassLoader> open = new ArrayList<>();
    private final ClassLoader flink;
    private boolean traces;

    private Twin(ClassLoader flink) {
        this.flink = flink;
    }

    /** A URLClassLoader that can trace and define. With patterns, it is child-first. */
    private final class Loader extends URLClassLoader {
        private final String[] patterns;

        Loader(URL[] urls, ClassLoader parent, String[] patterns) {
            super(urls, parent);
            this.patterns = patterns;
        }

        Class<?> define(byte[] bytes) {
            return traced(defineClass(null, bytes, 0, bytes.length));
        }

        private Class<?> traced(Class<?> defined) {
            if (traces) {
                System.out.println("+" + defined.getName() + "@" + names.get(this));
            }
            return defined;
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            return traced(super.findClass(name));
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            boolean isOwnFirst = patterns != null && Arrays.stream(patterns).noneMatch(name::startsWith);
            return isOwnFirst && findLoadedClass(name) == null && findResource(name.replace('.', '/') + ".class") != null
                    ? findClass(name)
                    : super.loadClass(name, resolve);
        }

        @Override
        public URL getResource(String name) {
            return patterns != null && findResource(name) != null ? findResource(name) : super.getResource(name);
        }

        @Override
        public Enumeration<URL> getResources(String name) throws IOException {
            List<URL> all = Collections.list(super.getResources(name));
            if (patterns != null) {
                Collections.rotate(all, Collections.list(findResources(name)).size());
            }
            return Collections.enumeration(all);
        }
    }

    private String[] flinkDefaults() throws ReflectiveOperationException {
        Class<?> options = flink.loadClass("org.apache.flink.configuration.CoreOptions");
        Object configuration = flink.loadClass("org.apache.flink.configuration.Configuration").getConstructor().newInstance();
        for (var method : options.getMethods()) {
            if (method.getName().equals("getParentFirstLoaderPatterns")) {
                return (String[]) method.invoke(null, configuration);
            }
        }
        throw new NoSuchMethodException("getParentFirstLoaderPatterns");
    }

    private URLClassLoader create(ClassLoader parent, String policy, URL[] urls) throws ReflectiveOperationException {
        String[] parts = policy.split(":");
        String[] patterns = parts.length > 1 ? parts[1].split(";") : new String[0];
        if (flink == null) {
            return new Loader(urls, parent, policy.equals("parent-first") ? null : patterns);
        }
        if (policy.equals("parent-first")) {
            return new URLClassLoader(urls, parent);
        }
        Consumer<Throwable> ignore = thrown -> {};
        return (URLClassLoader) flink.loadClass("org.apache.flink.util.ChildFirstClassLoader")
                .getConstructor(URL[].class, ClassLoader.class, String[].class, Consumer.class)
                .newInstance(urls, parent, parts[0].equals("flink") ? flinkDefaults() : patterns, ignore);
    }

    private void register(String name, ClassLoader loader) {
        loaders.put(name, loader);
        names.put(loader, name);
    }

    private void addLoader(Iterator<String> words) throws IOException, ReflectiveOperationException {
        String name = words.next();
        ClassLoader parent = loaders.get(words.next());
        String policy = words.next();
        List<URL> urls = new ArrayList<>();
        while (words.hasNext()) {
            urls.add(Path.of(words.next()).toUri().toURL());
        }
        open.add(create(parent, policy, urls.toArray(URL[]::new)));
        register(name, open.getLast());
    }

    private void startAfresh() throws IOException {
        for (URLClassLoader loader : open) {
            loader.close();
        }
        open.clear();
        names.clear();
        register("bootstrap", null);
        register("platform", ClassLoader.getPlatformClassLoader());
        register("app", ClassLoader.getSystemClassLoader());
        traces = false;
    }

    private Class<?> nextClass(Iterator<String> words, boolean initialize) throws ClassNotFoundException {
        ClassLoader loader = loaders.get(words.next());
        return Class.forName(words.next(), initialize, loader);
    }

    private static String list(List<URL> urls) throws IOException {
        StringBuilder text = new StringBuilder("found");
        for (URL url : urls) {
            try (InputStream stream = url.openStream()) {
                boolean isJdk = url.getProtocol().equals("jrt");
                text.append(' ').append(isJdk ? "jrt:/" + url.getPath().split("/")[1] : new String(stream.readAllBytes()));
            }
        }
        return text.toString();
    }

    private String take(Iterator<String> words) throws Throwable {
        switch (words.next()) {
            case "scenario" -> startAfresh();
            case "trace" -> traces = true;
            case "loader" -> addLoader(words);
            case "link" -> nextClass(words, false).getConstructors();
            case "init" -> nextClass(words, true);
            case "run" -> {
                Class<?> target = nextClass(words, true);
                MethodHandles.privateLookupIn(target, MethodHandles.lookup())
                        .findStatic(target, words.next(), MethodType.methodType(void.class))
                        .invokeExact();
            }
            case "cast" -> nextClass(words, false).asSubclass(nextClass(words, false));
            case "load" -> {
                return names.get(nextClass(words, false).getClassLoader());
            }
            case "define" -> {
                Loader loader = (Loader) loaders.get(words.next());
                return names.get(loader.define(Files.readAllBytes(Path.of(words.next()))).getClassLoader());
            }
            case "resource" -> {
                URL url = loaders.get(words.next()).getResource(words.next());
                return list(url == null ? List.of() : List.of(url));
            }
            case "resources" -> {
                return list(Collections.list(loaders.get(words.next()).getResources(words.next())));
            }
            default -> throw new IllegalArgumentException("no such step");
        }
        return "ok";
    }

    private static String spell(Throwable thrown) {
        return thrown.getClass().getSimpleName() + (thrown.getCause() == null ? "" : " < " + spell(thrown.getCause()));
    }

    public static void main(String[] arguments) throws IOException {
        Twin twin = new Twin(arguments.length < 3 ? null
                : new URLClassLoader(new URL[] {Path.of(arguments[2]).toUri().toURL()}, ClassLoader.getPlatformClassLoader()));
        ByteArrayOutputStream said = new ByteArrayOutputStream();
        System.setOut(new PrintStream(said, true));
        List<String> results = new ArrayList<>();
        for (String step : Files.readAllLines(Path.of(arguments[0]))) {
            String result;
            try {
                result = twin.take(List.of(step.split(" ")).iterator());
            } catch (Throwable thrown) {
                result = spell(thrown);
            }
            results.add(said.toString().replace('\n', ' ') + result);
            said.reset();
        }
        Files.write(Path.of(arguments[1]), results);
    }
}
