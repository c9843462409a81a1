import java.lang.invoke.MethodHandles;
import java.lang.module.ModuleDescriptor;
import java.nio.ByteBuffer;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;

/** "valid", or the simple name and the message of what the JVM threw. */
record Verdict(String name, String message) {
    private static final Verdict VALID = new Verdict("valid", "");
    private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
    private static final Pattern CONTROL = Pattern.compile("\\p{Cntrl}");

    /**
     * HotSpot links a class or interface before it looks for a member, and initialises it only when
     * a member is used. So a search that gets as far as not finding the field has linked the class.
     */
    static Verdict ofClass(Callable<Class<?>> define) {
        try {
            Class<?> defined = define.call();
            MethodHandles.privateLookupIn(defined, LOOKUP)
                .findStaticGetter(defined, "no$such", int.class);
            return VALID;
        } catch (NoSuchFieldException linked) {
            return VALID;
        } catch (IllegalAccessException wrapper) {
            return of(wrapper.getCause() == null ? wrapper : wrapper.getCause());
        } catch (Exception | LinkageError | StackOverflowError | InternalError thrown) {
            return of(thrown);
        }
    }

    static Verdict ofModule(Callable<byte[]> read) {
        try {
            ModuleDescriptor.read(ByteBuffer.wrap(read.call()));
            return VALID;
        } catch (Exception thrown) {
            return of(thrown);
        }
    }

    static Verdict of(Throwable thrown) {
        String message = thrown.getMessage() == null ? "" : thrown.getMessage();
        return new Verdict(thrown.getClass().getSimpleName(),
                           message.lines().findFirst().orElse(""));
    }

    String line(String label) {
        return printable(label) + "\t" + name + "\t" + printable(message) + "\n";
    }

    private static String printable(String text) {
        return CONTROL.matcher(text).replaceAll("?");
    }
}
