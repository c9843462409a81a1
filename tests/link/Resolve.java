import java.io.File;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeElement;
import java.lang.classfile.MethodModel;
import java.lang.classfile.Opcode;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.classfile.instruction.ConstantInstruction;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.NewObjectInstruction;
import java.lang.classfile.instruction.NewReferenceArrayInstruction;
import java.lang.classfile.instruction.TypeCheckInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.jar.JarFile;
import java.util.regex.Pattern;

/**
 * Compares link's JSON with a JVM's own resolution: every mismatch must be confirmed, and nothing in
 * the named jars may be missed. usage: java Resolve.java FINDINGS CLASS_PATH JAR...
 */
public final class Resolve extends URLClassLoader {
    private static final Pattern FINDING = Pattern.compile(
            "\"rule\":\"(.*?)\".*?\"symbol\":\"(.*?)\",\"message\":\"(\\S*).*?\"from\":\\[\\{\"class\":\"(.*?)\"");
    private int references;
    private int undecided;

    private Resolve(URL[] jars) {
        super(jars, getPlatformClassLoader());
    }

    /** A member goes by its name and descriptor, since link may name the class that declares it. */
    private static String key(String symbol) {
        return symbol.matches(".*[(:].*") ? symbol.replaceFirst("^[^(:]*\\.", "") : symbol;
    }

    private Class<?> load(String name, Set<String> faults) {
        try {
            return Class.forName(name.replace('/', '.'), false, this);
        } catch (ClassNotFoundException | NoClassDefFoundError missing) {
            faults.add(missing.getMessage().replace('/', '.').replaceAll("^\\[+L|;$", ""));
            return null;
        }
    }

    private Class<?> resolve(Lookup caller, ClassEntry entry, Set<String> faults) {
        references++;
        Class<?> named = load(entry.asInternalName(), faults);
        try {
            return named == null ? null : caller.accessClass(named);
        } catch (IllegalAccessException denied) {
            faults.add(named.getName());
            return null;
        }
    }

    private void resolve(Lookup caller, Opcode opcode, MemberRefEntry member, Set<String> faults) {
        Class<?> owner = resolve(caller, member.owner(), faults);
        String name = member.name().stringValue();
        String descriptor = member.type().stringValue();
        boolean isField = !descriptor.startsWith("(");
        if (owner == null || owner.isArray()) {
            return;
        }
        if (!isField && owner.isInterface() != (member.tag() == MemberRefEntry.TAG_INTERFACE_METHODREF)) {
            faults.add(owner.getName());
            return;
        }
        try {
            MethodType type = MethodType.fromMethodDescriptorString((isField ? "()" : "") + descriptor, this);
            switch (opcode) {
                case GETSTATIC, PUTSTATIC -> caller.findStaticGetter(owner, name, type.returnType());
                case GETFIELD, PUTFIELD -> caller.findGetter(owner, name, type.returnType());
                case INVOKESTATIC -> caller.findStatic(owner, name, type);
                default -> {
                    if (name.equals("<init>")) {
                        MethodHandles.privateLookupIn(owner, caller).findConstructor(owner, type);
                    } else {
                        caller.findVirtual(owner, name, type);
                    }
                }
            }
        } catch (ReflectiveOperationException | TypeNotPresentException | LinkageError failure) {
            // A handle needs more than an instruction does: its types, and a class that verifies.
            if (failure.getCause() instanceof IncompatibleClassChangeError) {
                faults.add(name + (isField ? ":" : "") + descriptor);
            } else {
                undecided++;
            }
        }
    }

    private Set<String> faultsOf(String name) throws Exception {
        Set<String> faults = new HashSet<>();
        Class<?> loaded = load(name, faults);
        if (loaded == null || loaded.getClassLoader() != this) {
            return faults;
        }
        Lookup caller = MethodHandles.privateLookupIn(loaded, (Lookup) probe("Insider", null));
        try (var bytes = getResourceAsStream(name.replace('.', '/') + ".class")) {
            for (MethodModel method : ClassFile.of().parse(bytes.readAllBytes()).methods()) {
                for (CodeElement element : method.code().map(c -> c.elementList()).orElse(List.of())) {
                    switch (element) {
                        case FieldInstruction i -> resolve(caller, i.opcode(), i.field(), faults);
                        case InvokeInstruction i -> resolve(caller, i.opcode(), i.method(), faults);
                        case ConstantInstruction.LoadConstantInstruction i
                                when i.constantEntry() instanceof ClassEntry type -> resolve(caller, type, faults);
                        case NewObjectInstruction i -> resolve(caller, i.className(), faults);
                        case TypeCheckInstruction i -> resolve(caller, i.type(), faults);
                        case NewReferenceArrayInstruction i -> resolve(caller, i.componentType(), faults);
                        default -> { }
                    }
                }
            }
        }
        return faults;
    }

    /** Runs a class of this loader that uses the member, or else gives its Lookup. */
    private Object probe(String name, String symbol) throws Exception {
        Class<?> probe = findLoadedClass(name);
        if (probe == null) {
            byte[] bytes = ClassFile.of().build(ClassDesc.of(name), c -> c.withMethodBody("run",
                    MethodType.methodType(Object.class).describeConstable().orElseThrow(),
                    Modifier.PUBLIC | Modifier.STATIC, code -> {
                        if (symbol == null) {
                            code.invokestatic(ClassDesc.of(MethodHandles.class.getName()), "lookup",
                                    MethodTypeDesc.of(ClassDesc.of(Lookup.class.getName()))).areturn();
                            return;
                        }
                        String member = key(symbol);
                        var owner = ClassDesc.of(symbol.substring(0, symbol.length() - member.length() - 1));
                        if (member.contains(":")) {
                            String[] field = member.split(":");
                            code.getstatic(owner, field[0], ClassDesc.ofDescriptor(field[1])).aconst_null().areturn();
                            return;
                        }
                        var type = MethodTypeDesc.ofDescriptor(member.substring(member.indexOf('(')));
                        if (member.startsWith("<")) {
                            code.new_(owner);
                        }
                        type.parameterList().forEach(p -> {
                            switch (p.descriptorString()) {
                                case "J" -> code.lconst_0();
                                case "D" -> code.dconst_0();
                                case "F" -> code.fconst_0();
                                case "Z", "B", "C", "S", "I" -> code.iconst_0();
                                default -> code.aconst_null();
                            }
                        });
                        code.invoke(member.startsWith("<") ? Opcode.INVOKESPECIAL : Opcode.INVOKESTATIC,
                                owner, member.substring(0, member.indexOf('(')), type,
                                load(symbol.substring(0, symbol.length() - member.length() - 1),
                                        new HashSet<>()).isInterface()).aconst_null().areturn();
                    }));
            probe = defineClass(name, bytes, 0, bytes.length);
        }
        return probe.getMethod("run").invoke(null);
    }

    private boolean confirms(String rule, String symbol, String actor, String user) throws Exception {
        if (rule.equals("abstract-method") || rule.equals("conflicting-defaults")) {
            var inherited = List.of(load(actor, new HashSet<>()).getMethods()).stream()
                    .filter(m -> key(symbol).equals(m.getName()
                            + MethodType.methodType(m.getReturnType(), m.getParameterTypes()).descriptorString()))
                    .filter(m -> !Modifier.isAbstract(m.getModifiers())).toList();
            return inherited.size() != 1;
        }
        if (faultsOf(user).contains(key(symbol))) {
            return true;
        }
        try {
            return rule.startsWith("no-such-") && probe("Probe" + references++, symbol) != null;
        } catch (ReflectiveOperationException thrown) {
            return thrown.getCause() instanceof NoSuchMethodError || thrown.getCause() instanceof NoSuchFieldError;
        }
    }

    public static void main(String[] arguments) throws Exception {
        List<URL> urls = new ArrayList<>();
        for (String jar : arguments[1].split(File.pathSeparator)) {
            urls.add(Path.of(jar).toUri().toURL());
        }
        Resolve jvm = new Resolve(urls.toArray(URL[]::new));
        Set<String> reported = new HashSet<>();
        Set<String> complaints = new TreeSet<>();
        int mismatches = 0;
        for (String line : Files.readAllLines(Path.of(arguments[0]))) {
            var finding = FINDING.matcher(line);
            if (!finding.find()) {
                continue;
            }
            reported.add(key(finding.group(2)));
            if (!finding.group(1).equals("missing-class")) {
                mismatches++;
                try {
                    if (!jvm.confirms(finding.group(1), finding.group(2), finding.group(3), finding.group(4))) {
                        complaints.add("not confirmed: " + finding.group(1) + " " + finding.group(2));
                    }
                } catch (LinkageError needsMore) {
                    complaints.add("cannot tell: " + finding.group(2) + ": " + needsMore);
                }
            }
        }
        jvm.references = jvm.undecided = 0;
        for (String jar : List.of(arguments).subList(2, arguments.length)) {
            try (JarFile file = new JarFile(jar)) {
                for (String entry : file.stream().map(e -> e.getName()).toList()) {
                    if (entry.endsWith(".class") && !entry.contains("-")) {
                        jvm.faultsOf(entry.substring(0, entry.length() - ".class".length())).stream()
                                .filter(fault -> !reported.contains(fault))
                                .forEach(fault -> complaints.add("missed: " + fault));
                    }
                }
            }
        }
        complaints.forEach(System.out::println);
        System.out.printf("%d mismatches; %d references, %d undecided; %d complaints%n", mismatches,
                jvm.references, jvm.undecided, complaints.size());
        System.exit(complaints.isEmpty() ? 0 : 1);
    }
}
