import static java.lang.classfile.ClassFile.ACC_FINAL;
import static java.lang.classfile.ClassFile.ACC_INTERFACE;
import static java.lang.classfile.ClassFile.ACC_PRIVATE;
import static java.lang.classfile.ClassFile.ACC_PROTECTED;
import static java.lang.classfile.ClassFile.ACC_PUBLIC;
import static java.lang.classfile.ClassFile.ACC_STATIC;

import java.io.IOException;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Prints the outline of the JDK that runs it, in the format of docs/platform.md. Run it with
 * --add-modules ALL-SYSTEM, since it asks each module for its loader.
 */
public final class WriteOutline {
    private static final int DO_NOT_RESOLVE_BY_DEFAULT = 1;

    private record Member(String name, String descriptor, int flags) {
        boolean isMethod() {
            return descriptor.startsWith("(");
        }

        boolean isInheritedMethod() {
            return isMethod() && !name.startsWith("<") && (flags & (ACC_STATIC | ACC_PRIVATE)) == 0;
        }

        boolean hides(Member other) {
            return name.equals(other.name) && descriptor.equals(other.descriptor);
        }
    }

    private final StringBuilder out = new StringBuilder();
    private final Map<String, ClassModel> classes = new TreeMap<>();
    private final Set<String> exportedPackages = new TreeSet<>();

    private WriteOutline() {}

    public static void main(String[] arguments) throws IOException {
        var outline = new WriteOutline();
        outline.out.append("release ").append(Runtime.version().feature()).append('\n');
        for (var module : ModuleFinder.ofSystem().findAll().stream()
                .map(reference -> reference.descriptor()).sorted().toList()) {
            outline.writeModule(module);
        }
        outline.writeClasses();
        System.out.print(outline.out);
    }

    private void writeModule(ModuleDescriptor module) throws IOException {
        Path root = Path.of(URI.create("jrt:/" + module.name()));
        boolean onRequest = ClassFile.of().parse(root.resolve("module-info.class"))
                .findAttribute(Attributes.moduleResolution())
                .filter(found -> (found.resolutionFlags() & DO_NOT_RESOLVE_BY_DEFAULT) != 0)
                .isPresent();
        out.append("module ").append(module.name()).append('\n');
        out.append(" loader ").append(loaderOf(module)).append('\n');
        out.append(onRequest ? " on-request\n" : "");

        List<String> exports = module.exports().stream().filter(export -> !export.isQualified())
                .map(export -> slashed(export.source())).toList();
        writeSorted("requires", module.requires().stream()
                .filter(r -> !r.modifiers().contains(ModuleDescriptor.Requires.Modifier.STATIC))
                .map(ModuleDescriptor.Requires::name));
        writeSorted("uses", module.uses().stream().map(WriteOutline::slashed));
        writeSorted("provides", module.provides().stream().map(p -> slashed(p.service())));
        writeSorted("exports", exports.stream());
        writeSorted("conceals", module.packages().stream().map(WriteOutline::slashed)
                .filter(name -> !exports.contains(name)));
        exportedPackages.addAll(exports);
        readClasses(root);
    }

    private static String loaderOf(ModuleDescriptor module) {
        ClassLoader loader = ModuleLayer.boot().findLoader(module.name());
        return loader == null ? "bootstrap"
                : loader == ClassLoader.getPlatformClassLoader() ? "platform" : "application";
    }

    private void writeSorted(String keyword, Stream<String> names) {
        names.sorted().forEach(name -> out.append(" " + keyword + " " + name + "\n"));
    }

    private void readClasses(Path root) throws IOException {
        try (Stream<Path> files = Files.walk(root)) {
            for (Path file : files.filter(path -> path.toString().endsWith(".class")).toList()) {
                ClassModel model = ClassFile.of().parse(file);
                classes.put(model.thisClass().asInternalName(), model);
            }
        }
    }

    private void writeClasses() {
        var listed = new TreeSet<String>();
        var inheritable = new TreeSet<String>();
        classes.forEach((name, model) -> {
            if (exportedPackages.contains(packageOf(name))) {
                addWithSupertypes(name, listed);
            }
        });
        for (String name : listed) {
            if ((classes.get(name).flags().flagsMask() & (ACC_PUBLIC | ACC_FINAL)) == ACC_PUBLIC) {
                addWithSupertypes(name, inheritable);
            }
        }
        out.append('\n');
        for (String name : listed) {
            writeHeader(name, classes.get(name));
            if (inheritable.contains(name)) {
                writeMembers(classes.get(name));
            }
        }
    }

    private void addWithSupertypes(String name, Set<String> names) {
        if (names.add(name)) {
            supertypesOf(classes.get(name)).forEach(type -> addWithSupertypes(type, names));
        }
    }

    private static List<String> supertypesOf(ClassModel model) {
        return Stream.concat(model.superclass().stream(), model.interfaces().stream())
                .map(ClassEntry::asInternalName).toList();
    }

    private void writeHeader(String name, ClassModel model) {
        out.append(name).append(' ').append(Integer.toHexString(model.flags().flagsMask()));
        supertypesOf(model).forEach(type -> out.append(' ').append(shorten(type, name)));
        out.append('\n');
        model.findAttribute(Attributes.permittedSubclasses()).ifPresent(sealed -> {
            out.append(" permits");
            sealed.permittedSubclasses()
                    .forEach(type -> out.append(' ').append(shorten(type.asInternalName(), name)));
            out.append('\n');
        });
    }

    private void writeMembers(ClassModel model) {
        var inherited = new ArrayList<Member>();
        for (ClassModel ancestor = model; ancestor.superclass().isPresent(); ) {
            ancestor = classes.get(ancestor.superclass().get().asInternalName());
            membersOf(ancestor).filter(m -> (m.flags & ACC_PROTECTED) != 0).forEach(inherited::add);
        }
        boolean isInterface = (model.flags().flagsMask() & ACC_INTERFACE) != 0;
        boolean isObject = model.superclass().isEmpty();
        membersOf(model).filter(member -> isNeeded(member, isInterface, inherited)
                        || (isInterface || isObject) && member.isInheritedMethod())
                .forEach(member -> out.append(" %x %s %s\n"
                        .formatted(member.flags, member.name, member.descriptor)));
    }

    /** Any field of an interface may hide a protected field of a class outside the JDK. */
    private static boolean isNeeded(Member member, boolean inInterface,
            Collection<Member> inheritedProtected) {
        if (inInterface) {
            return !member.isMethod();
        }
        return (member.flags & ACC_PROTECTED) != 0
                || member.isMethod() && (member.flags & (ACC_FINAL | ACC_PRIVATE)) == ACC_FINAL
                || inheritedProtected.stream().anyMatch(member::hides);
    }

    private static Stream<Member> membersOf(ClassModel model) {
        return Stream.concat(
                model.fields().stream().map(field -> new Member(field.fieldName().stringValue(),
                        field.fieldType().stringValue(), field.flags().flagsMask())),
                model.methods().stream().map(method -> new Member(method.methodName().stringValue(),
                        method.methodType().stringValue(), method.flags().flagsMask())));
    }

    private static String shorten(String name, String user) {
        if (name.equals("java/lang/Object")) {
            return "-";
        }
        return packageOf(name).equals(packageOf(user))
                ? name.substring(name.lastIndexOf('/') + 1) : name;
    }

    private static String packageOf(String name) {
        return name.substring(0, Math.max(name.lastIndexOf('/'), 0));
    }

    private static String slashed(String name) {
        return name.replace('.', '/');
    }
}
