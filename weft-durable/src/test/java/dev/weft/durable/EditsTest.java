package dev.weft.durable;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Generator;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Edits to variables, fields and labels. */
class EditsTest {
    private static final String XY = "M { int x = 1; String y = \"b\"; out.yield(\"p\"); end: out.yield(y + x); }";
    private static final String Y = "M { String y = \"c\"; out.yield(\"p\"); end: out.yield(y); }";
    private static final String LOOP = "M { for (String s : List.of(\"a\", \"b\")) p: out.yield(s); }";
    private static final String ITEM =
            "record Item(String name, int n) {} M { Item i = new Item(\"a\", 2); out.yield(\"p\"); end: out.yield(i); }";
    private static final String HELPER =
            "M { int n = h(out); out.yield(n); } @Durable(N + \"h\") @Suspends static int h(Out out) { out.yield(\"p\"); return 4; }";

    private static final List<Edit> EDITS = List.of(
            new Edit("nothing", XY, XY, "", "[b1]"),
            new Edit(
                    "statements added before and after",
                    XY,
                    "M { Math.abs(1); int x = 7; x++; String y = \"c\"; out.yield(\"new\"); out.yield(\"p\"); x *= 10; end: out.yield(y + x); }",
                    "",
                    "[b10]"),
            new Edit(
                    "locals reordered",
                    XY,
                    "M { String y = \"c\"; long pad = 9; int x = 7; out.yield(\"p\"); end: out.yield(y + x); }",
                    "",
                    "[b1]"),
            new Edit("a local removed that was still to be read", XY, Y, "", "the local x was still to be read"),
            new Edit("such a local dropped", XY, Y, ".dropLocal(N, \"x\")", "[b]"),
            new Edit(
                    "a local that was still to be read is now unread, and of another type",
                    XY,
                    Y.replace("String y", "long x = 1; String y"),
                    "",
                    "the local x was int and is now long"),
            new Edit("a loop removed", LOOP, "M { p: out.yield(0); }", "", "the loop \"for s\" was still to be read"),
            new Edit("a loop dropped", LOOP, "M { p: out.yield(0); out.yield(1); }", ".dropLocal(N, \"s\")", "[1]"),
            new Edit(
                    "a local removed with its class",
                    "record Gone() {} M { Gone g = new Gone(); out.yield(\"p\"); }",
                    "M { out.yield(\"p\"); out.yield(\"on\"); }",
                    "",
                    "[on]"),
            new Edit(
                    "later steps added",
                    XY,
                    "M { int x = 1; String y = \"b\"; out.yield(\"p\"); out.yield(\"more\"); end: out.yield(y + x); }",
                    "",
                    "[more, b1]"),
            new Edit(
                    "lambdas and methods added",
                    XY,
                    "static Runnable r = () -> {}; @Suspends static void a(Out out) { out.yield(0); } M { int x = 1; String y = \"b\"; out.yield(\"p\"); String z = y; end: out.yield(Optional.of(x).map(v -> z + v).get()); }",
                    "",
                    "[b1]"),
            new Edit(
                    "the method renamed and moved",
                    XY,
                    "M0 {} static class Elsewhere { @Durable(N) @Suspends static void moved(Out out) { int x = 0; String y = null; out.yield(\"p\"); end: out.yield(y + x); } }",
                    "",
                    "[b1]"),
            new Edit(
                    "a dead local is now read",
                    "M { int x = 5; String y = null; out.yield(\"p\"); }",
                    "M { int x = 0; String y = \"c\"; out.yield(\"p\"); end: out.yield(y + x); }",
                    "",
                    "[null5]"),
            new Edit(
                    "another implementation is assigned",
                    "M { List<Integer> l = new LinkedList<>(List.of(3)); out.yield(\"p\"); }",
                    "M { List<Integer> l = new ArrayList<>(); out.yield(\"p\"); end: out.yield(l); }",
                    "",
                    "[[3]]"),
            new Edit(
                    "wrapped in try and a loop",
                    XY,
                    "M { int x = 1; String y = \"c\"; try { while (x < 3) { out.yield(\"p\"); x++; } } finally { y += \"!\"; } end: out.yield(y + x); }",
                    "",
                    "[p, b!3]"),
            new Edit(
                    "a loop's source and body changed",
                    "M { for (String s : List.of(\"a\", \"b\")) out.yield(s); }",
                    "M { for (String s : Set.of(\"z\")) out.yield(s + s); }",
                    "",
                    "[bb]"),
            new Edit(
                    "a new local is needed",
                    XY,
                    "M { int x = 1, z = 2; out.yield(\"p\"); end: out.yield(x + z); }",
                    "",
                    "at \"p\": the local z is new"),
            new Edit(
                    "a new local is supplied",
                    XY,
                    "M { int x = 1; long z = 2; out.yield(\"p\"); end: out.yield(x + z); }",
                    ".migrateLocal(N, \"z\", old -> old.<Integer>get(\"x\") * 10).dropLocal(N, \"y\")",
                    "[11]"),
            new Edit(
                    "a migration gives the wrong type",
                    XY,
                    "M { int z = 2; out.yield(\"p\"); end: out.yield(z); }",
                    ".migrateLocal(N, \"z\", old -> \"text\")",
                    "gave a java.lang.String for a int"),
            new Edit(
                    "a needed local is retyped",
                    XY,
                    "M { long x = 1; out.yield(\"p\"); end: out.yield(x); }",
                    "",
                    "the local x was int and is now long"),
            new Edit(
                    "a retyped local is supplied",
                    XY,
                    "M { long x = 7; out.yield(\"p\"); end: out.yield(x); }",
                    ".migrateLocal(N, \"x\", old -> old.get(\"x\")).dropLocal(N, \"y\")",
                    "[1]"),
            new Edit(
                    "a type argument changed",
                    "M { List<String> l = List.of(); out.yield(\"p\"); }",
                    "M { List<Long> l = List.of(); out.yield(\"p\"); end: out.yield(l); }",
                    "",
                    "was java.util.List<java.lang.String> and is now java.util.List<java.lang.Long>"),
            new Edit(
                    "a loop is new",
                    XY,
                    "M { for (int k : new int[2]) out.yield(\"p\"); }",
                    "",
                    "the loop \"for k\" is new"),
            new Edit(
                    "the label is lost",
                    XY,
                    XY.replace("\"p\"", "\"q\""),
                    "",
                    "at \"p\": the method no longer has that label; it has \"q\", \"end\""),
            new Edit(
                    "a lost label has a successor",
                    XY,
                    XY.replace("\"p\"", "\"q\""),
                    ".migrateLabel(N, \"p\", \"q\")",
                    "[b1]"),
            new Edit(
                    "the label is on another call",
                    XY,
                    "M { p: h(out); } @Suspends static void h(Out out) {}",
                    "",
                    "the call was to Generator.Out.yield, and is now to"),
            new Edit("the method is gone", XY, "M0 {}", "", "no @Durable method is named"),
            new Edit("a helper's result changed with its caller", HELPER, HELPER.replace("int ", "long "), "", "[4]"),
            new Edit(
                    "the caller now calls another helper",
                    HELPER,
                    HELPER.replace("int n = h(out)", "h: ; int n = g(out)")
                            + "@Suspends static int g(Out out) { return 0; }",
                    "",
                    "and is now to"),
            new Edit(
                    "fields reordered and removed",
                    ITEM.replace("int n", "int n, long gone").replace("2)", "2, 3)"),
                    ITEM.replace("String name, int n", "int n, String name").replace("\"a\", 2", "0, \"\""),
                    ".dropField(K.Item.class, \"gone\")",
                    "[Item[n=2, name=a]]"),
            new Edit("a field removed", ITEM, ITEM.replace(", int n", "").replace(", 2", ""), "", "the field n of"),
            new Edit(
                    "a field renamed",
                    ITEM,
                    ITEM.replace("int n", "int count"),
                    ".migrateField(K.Item.class, \"count\", old -> old.get(\"n\"))",
                    "[Item[name=a, count=2]]"),
            new Edit(
                    "a field is new",
                    ITEM,
                    ITEM.replace("int n", "int n, int size").replace("2)", "2, 3)"),
                    "",
                    "the field size of"),
            new Edit(
                    "a new field is supplied",
                    ITEM,
                    ITEM.replace("int n", "int n, int size").replace("2)", "2, 3)"),
                    ".migrateField(K.Item.class, \"size\", old -> old.<String>get(\"name\").length())",
                    "[Item[name=a, n=2, size=1]]"),
            new Edit(
                    "a removed field told two keys apart",
                    "record Key(int a, int b) {} M { var m = Map.of(new Key(1, 1), 1, new Key(1, 2), 2); out.yield(\"p\"); }",
                    "record Key(int a) {} M { var m = Map.of(new Key(1), 1); out.yield(\"p\"); end: out.yield(m); }",
                    ".dropField(K.Key.class, \"b\")",
                    "keys of a stored Map are now equal"),
            new Edit(
                    "a removed field told two elements apart",
                    "record Key(int a, int b) {} M { var s = new HashSet<>(List.of(new Key(1, 1), new Key(1, 2))); out.yield(\"p\"); }",
                    "record Key(int a) {} M { var s = new HashSet<Key>(); out.yield(\"p\"); end: out.yield(s); }",
                    ".dropField(K.Key.class, \"b\")",
                    "keys of a stored HashSet are now equal"),
            new Edit("a field is retyped", ITEM, ITEM.replace("int n", "long n"), "", "was int and is now long"),
            new Edit(
                    "a class is renamed",
                    ITEM,
                    ITEM.replace("Item", "Line"),
                    ".migrateClass(K.class.getName() + \"$Item\", K.Line.class)",
                    "[Line[name=a, n=2]]"),
            new Edit(
                    "an enum lost the constant",
                    "enum E {A, B} M { E e = E.B; out.yield(\"p\"); }",
                    "enum E {A} M { E e = E.A; out.yield(\"p\"); end: out.yield(e); }",
                    "",
                    "no longer has the constant B"),
            new Edit(
                    "a constant renamed",
                    "enum E {A, B} M { var e = List.of(E.B, EnumSet.of(E.B), new EnumMap<>(Map.of(E.B, 1))); out.yield(\"p\"); }",
                    "enum E {A, C} M { var e = List.of(E.A, EnumSet.of(E.A), new EnumMap<>(Map.of(E.A, 1))); out.yield(\"p\"); end: out.yield(e); }",
                    ".migrateConstant(\"B\", K.E.C)",
                    "[[C, [C], {C=1}]]"),
            new Edit(
                    "a label renamed twice",
                    XY,
                    XY.replace("\"p\"", "\"r\""),
                    ".migrateLabel(N, \"p\", \"q\").migrateLabel(N, \"q\", \"r\")",
                    "[b1]"),
            new Edit(
                    "a static array reordered under its loop",
                    "static final String[] ALL = {\"a\", \"b\"}; M { for (String s : ALL) out.yield(s); }",
                    "static final String[] ALL = {\"b\", \"a\"}; M { for (String s : ALL) out.yield(s); }",
                    "",
                    "[b]"));

    @TempDir
    Path folder;

    @TestFactory
    Stream<DynamicTest> edits() throws Exception {
        return Edit.tests(EDITS, folder);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLocalThatAnEarlierLoadLackedIsNotPassedOffAsZero(boolean copied) throws Exception {
        List<String> bodies = List.of(
                "out.yield(\"p\"); out.yield(\"q\");",
                "int x = 5; out.yield(\"p\"); out.yield(\"q\");",
                "int x = 5; out.yield(\"q\"); out.yield(x);");
        byte[] bytes = null;
        for (String body : bodies) {
            String source = Edit.expand(
                    "import dev.weft.*; import dev.weft.durable.*; public class K { public static"
                            + " Generator<Object> start() { return Generator.of(K::m); } M { " + body + " } }",
                    "Gap");
            try (var loader = Build.of(folder.resolve("v" + bodies.indexOf(body)), "Gap", source)
                    .load()) {
                Class<?> type = loader.loadClass("Gap");
                Snapshots snapshots = Snapshots.builder().allow(type).build();
                byte[] stored = bytes;
                if (body.equals(bodies.get(2))) {
                    assertThatThrownBy(() -> snapshots.load(stored)).hasMessageContaining("the local x is new");
                } else {
                    Generator<?> generator = stored == null
                            ? (Generator<?>) type.getMethod("start").invoke(null)
                            : snapshots.load(stored);
                    generator.next();
                    bytes = snapshots.save(copied ? generator.copy() : generator);
                }
            }
        }
    }
}
