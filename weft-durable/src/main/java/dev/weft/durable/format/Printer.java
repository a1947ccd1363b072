package dev.weft.durable.format;

import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Shows a {@link Document} to people. It needs none of the classes that the document names. */
public final class Printer {
    private static final int MAX_DEPTH = 8;
    private static final int MAX_ITEMS = 20;
    private static final int MAX_TEXT = 200;
    private static final int MAX_LINE = 2_000;
    private static final int MAX_LENGTH = 1_000_000;
    private static final Pattern QUALIFIER = Pattern.compile("(?<![\\p{L}\\p{N}_])[\\p{L}\\p{N}_]++[.$]");

    private final Table objects;
    private final StringBuilder out = new StringBuilder();
    private final Set<Ref> open = new HashSet<>();

    /** The objects that have been decoded, since a large one may be shown many times. */
    private final Map<Ref, Node> nodes = new HashMap<>();

    private int lineStart;

    public Printer(Document document) {
        this.objects = document.objects();
    }

    public static String print(Document document) {
        Printer printer = new Printer(document);
        printer.text(document.kind()).text(", ").text(document.state());
        if (document.value() != null) {
            printer.text(": ").value(document.value());
        }
        for (Document.Frame frame : document.frames()) {
            printer.line("  ").text(frame.method()).text(" at \"").text(frame.label());
            printer.text("\" in ").text(frame.callee());
            printer.text(frame.line() < 0 ? "" : ", line " + frame.line());
            for (Document.Local local : frame.locals()) {
                if (printer.isFull()) {
                    break;
                }
                printer.line("    ")
                        .text(simple(local.type()))
                        .text(" ")
                        .text(local.name())
                        .text(" = ");
                printer.value(local.value());
            }
            if (printer.isFull()) {
                printer.line("  ...");
                break;
            }
        }
        return printer.out.toString();
    }

    /** Shows one of the document's values, on one line. Past a million characters in all, each is just an ellipsis. */
    public String show(@Nullable Object value) {
        if (isFull()) {
            return "...";
        }
        lineStart = out.length();
        value(value);
        return out.substring(lineStart);
    }

    private boolean isFull() {
        return out.length() > MAX_LENGTH;
    }

    private Printer line(String indent) {
        lineStart = out.append('\n').length();
        return text(indent);
    }

    private void value(@Nullable Object value) {
        if (value instanceof Ref ref) {
            if (open.size() < MAX_DEPTH && open.add(ref)) {
                node(nodes.computeIfAbsent(ref, this::decode));
                open.remove(ref);
            } else {
                text(open.contains(ref) ? "(cycle)" : "...");
            }
        } else if (value instanceof Raw raw) {
            text("0x" + HexFormat.of().formatHex(raw.bytes(), 0, Math.min(raw.bytes().length, MAX_TEXT)));
        } else if (value instanceof String || value instanceof Character) {
            text("\"").text(value.toString()).text("\"");
        } else {
            text(String.valueOf(value));
        }
    }

    /** A value that is damaged has been passed over so far, and must not keep the others from being shown. */
    private Node decode(Ref ref) {
        try {
            return PackedArrays.asElements(NumericType.asText(objects.node(ref.index())));
        } catch (Refusal damaged) {
            return Node.of("malformed");
        }
    }

    private void node(Node node) {
        // A type is one word, or a form and a class. An exception's superclasses follow, and are not shown.
        String[] words = simple(node.type()).split(" ", 3);
        text(words[Math.min(1, words.length - 1)]).text("(");
        for (int i = 0; i < node.items().size(); i++) {
            text(i == 0 ? "" : ", ");
            if (i == MAX_ITEMS || out.length() - lineStart > MAX_LINE) {
                text("and " + (node.items().size() - i) + " more");
                break;
            }
            text(node.fields().isEmpty() ? "" : node.fields().get(i).name() + "=");
            value(node.items().get(i));
        }
        text(")");
    }

    /** Stored text may hold anything, and is headed for a terminal. */
    private Printer text(String text) {
        text.codePoints().limit(MAX_TEXT).forEach(c -> {
            if (Character.isISOControl(c)) {
                out.append(c == '\n' ? "\\n" : "\\u%04x".formatted(c));
            } else {
                out.appendCodePoint(c);
            }
        });
        out.append(text.codePoints().skip(MAX_TEXT).findAny().isPresent() ? "..." : "");
        return this;
    }

    /** A type without its packages and enclosing classes. */
    public static String simple(String type) {
        return QUALIFIER
                .matcher(type.substring(0, Math.min(type.length(), MAX_LINE)))
                .replaceAll("");
    }
}
