package dev.weft.compiler.cli;

import dev.weft.compiler.model.ClassFileResolver;
import dev.weft.compiler.model.Resolver;
import dev.weft.compiler.model.WeaveException;
import dev.weft.compiler.weave.WeaveResult;
import dev.weft.compiler.weave.Weaver;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.objectweb.asm.ClassReader;

/** {@code weft weave}: weaves every class in memory, and writes the output only if all went well. */
final class WeaveCommand {
    private static final Pattern VERSIONED = Pattern.compile("META-INF/versions/(\\d{1,9})/.*");
    private static final Pattern SIGNATURE =
            Pattern.compile("META-INF/([^/]+\\.(SF|RSA|DSA|EC)|SIG-[^/]+)", Pattern.CASE_INSENSITIVE);

    private final List<ArchiveEntry> input;
    private final ClassPath classPath;
    private final List<String> advised;
    private final boolean stress;
    private final Map<Integer, Weaver> weaversByRelease = new HashMap<>();
    private final List<WeaveResult> woven = new ArrayList<>();

    private WeaveCommand(List<ArchiveEntry> input, ClassPath classPath, List<String> advised, boolean stress) {
        this.input = input;
        this.classPath = classPath;
        this.advised = advised;
        this.stress = stress;
    }

    static void run(
            Path in,
            Path target,
            String classPath,
            List<String> advised,
            boolean stress,
            PrintWriter out,
            PrintWriter err)
            throws CommandFailure {
        refuseNesting(in, target);
        try (ClassPath dependencies = new ClassPath(classPath)) {
            WeaveCommand command = new WeaveCommand(Archives.read(in), dependencies, advised, stress);
            List<ArchiveEntry> output = command.weaveAll(in);
            boolean unsigned = command.woven.stream().anyMatch(WeaveResult::changed)
                    && output.removeIf(entry -> SIGNATURE.matcher(entry.name()).matches());
            Archives.write(output, target);
            if (unsigned) {
                err.println("weft: the signature of " + in + " does not cover the woven classes, so " + target
                        + " is unsigned");
            }
            if (!stress) {
                command.woven.forEach(
                        type -> type.warnings().forEach(warning -> err.println("weft: " + warning.message())));
            }
            Reports.summarise(command.woven, stress, out);
        } catch (IOException e) {
            throw CommandFailure.cannot("close the class path", e);
        }
    }

    private static void refuseNesting(Path in, Path target) throws CommandFailure {
        Path outer = in.toAbsolutePath().normalize();
        Path inner = target.toAbsolutePath().normalize();
        if (Files.isDirectory(in) && inner.startsWith(outer) && !inner.equals(outer)) {
            throw new CommandFailure(
                    target + " is inside " + in + "; put it elsewhere, or name " + in + " to weave in place");
        }
    }

    private List<ArchiveEntry> weaveAll(Path in) throws CommandFailure {
        List<ArchiveEntry> output = new ArrayList<>();
        for (ArchiveEntry entry : input) {
            if (!entry.isClass()) {
                output.add(entry);
                continue;
            }
            try {
                WeaveResult result = weaversByRelease
                        .computeIfAbsent(release(entry), this::weaverFor)
                        .weave(entry.content());
                woven.add(result);
                output.add(entry.withContent(result.bytes()));
            } catch (WeaveException | UncheckedIOException e) {
                throw new CommandFailure(entry.name() + " in " + in + ": " + e.getMessage(), e);
            }
        }
        return output;
    }

    /** In a multi-release jar, a class sees the newest version of each other class that is no newer than itself. */
    private Weaver weaverFor(int release) {
        Map<String, byte[]> visible = new HashMap<>();
        input.stream()
                .filter(entry -> entry.isClass() && release(entry) <= release)
                .sorted(Comparator.comparingInt(WeaveCommand::release))
                .forEach(entry -> visible.put(className(entry), entry.content()));
        Resolver resolver = new ClassFileResolver(
                name -> Optional.ofNullable(visible.get(name)).or(() -> classPath.find(name)));
        return stress ? Weaver.stress(resolver, visible.keySet()) : new Weaver(resolver, advised);
    }

    private static int release(ArchiveEntry entry) {
        Matcher versioned = VERSIONED.matcher(entry.name());
        return versioned.matches() ? Integer.parseInt(versioned.group(1)) : 0;
    }

    /** The name in the file, because the path may have a prefix such as {@code WEB-INF/classes}. */
    private static String className(ArchiveEntry entry) {
        try {
            return new ClassReader(entry.content()).getClassName();
        } catch (RuntimeException unreadable) {
            // The weaver says what is wrong with it.
            return entry.name().substring(0, entry.name().length() - ".class".length());
        }
    }
}
