import java.io.File;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;

/** Runs each method of app.Main in a child-first loader over the given jars, and logs the failures. */
public final class Launch {
    private Launch() {}

    public static void main(String[] jars) throws Exception {
        URL[] urls = new URL[jars.length];
        for (int i = 0; i < jars.length; i++) {
            urls[i] = new File(jars[i]).toURI().toURL();
        }
        ClassLoader childFirst = new URLClassLoader(urls) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                if (findResource(name.replace('.', '/') + ".class") == null) {
                    return super.loadClass(name, resolve);
                }
                Class<?> loaded = findLoadedClass(name);
                return loaded != null ? loaded : findClass(name);
            }
        };
        for (char method = 'a'; method <= 'q'; method++) {
            try {
                childFirst.loadClass("app.Main").getMethod(String.valueOf(method)).invoke(null);
            } catch (InvocationTargetException e) {
                e.getCause().printStackTrace(System.out);
            }
        }
    }
}
