import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;

/** HotSpot's verdict on classes, which are defined and linked but never run. */
public final class Oracle {
    private static final String USAGE = """
        usage: java Oracle.java jars  [-j THREADS] [-cp PATH] [--quiet] INPUT...
               java Oracle.java cases [-j THREADS] [-cp PATH]
        Prints a line for each class: its label, "valid" or the error, and the message.
          jars     judges every class in these jars, directories and class files
          cases    judges the cases on standard input, as tests/support/oracle.c writes them
          --quiet  prints only how many classes got each verdict
        """;

    /** Loading a class recurses through its supertypes. */
    private static final long STACK_BYTES = 256 << 20;

    private static final PrintStream OUT = new PrintStream(
        new FileOutputStream(FileDescriptor.out), false, StandardCharsets.UTF_8);

    private int threads = Runtime.getRuntime().availableProcessors();
    private boolean quiet;
    private final List<String> inputs = new ArrayList<>();
    private final List<String> classPath = new ArrayList<>();

    private Oracle(String[] args) {
        for (int i = 1; i < args.length; i++) {
            switch (args[i]) {
                case "-j" -> threads = Integer.parseInt(args[++i]);
                case "-cp" -> classPath.addAll(List.of(args[++i].split(File.pathSeparator)));
                case "--quiet" -> quiet = true;
                default -> inputs.add(args[i]);
            }
        }
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        Oracle oracle = new Oracle(args);
        String mode = args.length == 0 ? "" : args[0];
        if (mode.equals("jars") && !oracle.inputs.isEmpty()) {
            oracle.judgeJars();
        } else if (mode.equals("cases") && oracle.inputs.isEmpty()) {
            oracle.judgeCases();
        } else {
            System.err.print(USAGE);
            System.exit(2);
        }
    }

    private void judgeJars() throws IOException, InterruptedException {
        Application application = new Application(inputs, classPath);
        List<Entry> entries = application.entries();
        Verdict[] verdicts = new Verdict[entries.size()];
        AtomicInteger next = new AtomicInteger();
        onEveryThread(() -> {
            for (int i; (i = next.getAndIncrement()) < verdicts.length; ) {
                verdicts[i] = entries.get(i).judge();
            }
        });

        StringBuilder report = new StringBuilder();
        Map<String, Integer> counts = new TreeMap<>();
        for (int i = 0; i < verdicts.length; i++) {
            if (quiet) {
                counts.merge(verdicts[i].name(), 1, Integer::sum);
            } else {
                report.append(verdicts[i].line(entries.get(i).label()));
            }
        }
        counts.forEach((name, count) -> report.append(name + "\t" + count + "\n"));
        OUT.print(report);
    }

    private void judgeCases() throws IOException, InterruptedException {
        Scope scope = new Application(List.of(), classPath).scope();
        DataInputStream in = new DataInputStream(new BufferedInputStream(System.in, 1 << 16));
        OUT.print("ready\t" + Runtime.version().feature() + "\n");
        onEveryThread(() -> {
            for (Case next; (next = Case.read(in)) != null; ) {
                OUT.print(next.judge(scope).line(Integer.toString(next.id())));
            }
        });
    }

    private void onEveryThread(Runnable work) throws InterruptedException {
        Thread.Builder builder = Thread.ofPlatform().stackSize(STACK_BYTES)
            .uncaughtExceptionHandler((_, failure) -> {
                failure.printStackTrace();
                Runtime.getRuntime().halt(2);
            });
        List<Thread> workers = new ArrayList<>();
        for (int i = 0; i < threads; i++) {
            workers.add(builder.start(work));
        }
        for (Thread worker : workers) {
            worker.join();
        }
    }
}
