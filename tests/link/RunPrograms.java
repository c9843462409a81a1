import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;

/** Runs each program that run-programs has built, and checks what it throws. */
public final class RunPrograms {
    private RunPrograms() {}

    private static final class ChildFirst extends URLClassLoader {
        ChildFirst(ClassLoader parent) {
            super(new URL[0], parent);
        }

        void add(Path jar) throws Exception {
            addURL(jar.toUri().toURL());
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            Class<?> known = findLoadedClass(name);
            try {
                return known != null ? known : findClass(name);
            } catch (ClassNotFoundException notOwn) {
                return super.loadClass(name, resolve);
            }
        }
    }

    private static String run(Path program) throws Exception {
        try (var host = new ChildFirst(null); var application = new ChildFirst(host)) {
            host.add(program.resolve("host.jar"));
            for (String jar : Files.readAllLines(program.resolve("jars"))) {
                application.add(program.resolve(jar));
            }
            Thread.currentThread().setContextClassLoader(application);
            application.loadClass("Main").getMethod("main", String[].class)
                    .invoke(null, (Object) new String[0]);
            return "nothing";
        } catch (InvocationTargetException thrown) {
            return thrown.getCause().getClass().getSimpleName();
        }
    }

    public static void main(String[] programs) throws Exception {
        int failures = 0;
        for (String name : programs) {
            Path program = Path.of(name);
            String[] rule = Files.readString(program.resolve("rule")).trim().split(" ");
            String expected = rule.length > 3 ? "nothing" : rule[1];
            String thrown = run(program);
            if (!thrown.equals(expected)) {
                failures++;
                System.out.printf("%s: expected %s, but the JVM throws %s%n",
                        Files.readString(program.resolve("title")).trim(), expected, thrown);
            }
        }
        System.out.printf("%d programs, %d failures%n", programs.length, failures);
        System.exit(failures == 0 ? 0 : 1);
    }
}
