package dev.weft.compiler.cli;

import dev.weft.compiler.weave.WeaveResult;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.objectweb.asm.Type;

/** What {@code explain} and {@code weave} print. */
final class Reports {
    private record Section(String title, List<WeaveResult.Point> points) {
        int firstLine() {
            return points.stream().mapToInt(WeaveResult.Point::line).min().orElse(Integer.MAX_VALUE);
        }
    }

    private Reports() {}

    /** Lists the suspending methods, in the order of their first suspension points. */
    static void explain(Path file, List<WeaveResult> classes, PrintWriter out) {
        List<Section> sections = new ArrayList<>();
        for (WeaveResult type : classes) {
            type.methods().forEach(method -> sections.add(new Section(title(type, method), method.points())));
        }
        if (sections.isEmpty()) {
            out.println("Nothing in " + file + " suspends.");
        }
        sections.sort(Comparator.comparingInt(Section::firstLine));
        for (Section section : sections) {
            out.println(section.title());
            if (section.points().isEmpty()) {
                out.println("  no suspension points");
            }
            for (WeaveResult.Point point : section.points()) {
                String saved = point.saved().isEmpty() ? "nothing" : String.join(", ", point.saved());
                out.println("  line " + point.line() + ": " + point.callee() + " saves " + saved);
            }
        }
    }

    /** Counts what was rewritten and, under stress, what was skipped and why. */
    static void summarise(List<WeaveResult> classes, boolean stress, PrintWriter out) {
        List<WeaveResult> changed =
                classes.stream().filter(WeaveResult::changed).toList();
        int rewritten = 0;
        Map<String, Integer> skipped = new TreeMap<>();
        for (WeaveResult type : classes) {
            for (WeaveResult.Method method : type.methods()) {
                String reason = method.skipped();
                if (reason != null) {
                    skipped.merge(reason, 1, Integer::sum);
                } else if (type.changed()) {
                    rewritten++;
                }
            }
        }
        out.println("Rewrote " + count(rewritten, "method", "methods") + " in " + changed.size() + " of "
                + count(classes.size(), "class", "classes") + ".");
        if (stress) {
            int total = skipped.values().stream().mapToInt(Integer::intValue).sum();
            out.println("Skipped " + count(total, "method", "methods") + (total == 0 ? "." : ":"));
            skipped.entrySet().stream()
                    .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
                    .forEach(reason -> out.printf("%7d  %s%n", reason.getValue(), reason.getKey()));
        }
    }

    private static String title(WeaveResult type, WeaveResult.Method method) {
        String parameters = Arrays.stream(Type.getArgumentTypes(method.descriptor()))
                .map(Reports::simpleName)
                .collect(Collectors.joining(", ", "(", ")"));
        return simpleName(Type.getObjectType(type.className())) + "." + method.name() + parameters;
    }

    private static String simpleName(Type type) {
        String name = type.getClassName();
        return name.substring(name.lastIndexOf('.') + 1).replaceAll("\\$(?=\\p{L})", ".");
    }

    private static String count(int number, String one, String many) {
        return number + " " + (number == 1 ? one : many);
    }
}
