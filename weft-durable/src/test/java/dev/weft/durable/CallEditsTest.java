package dev.weft.durable;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Edits to the order of calls, and versions. Each generator is stored at the call {@code P}. {@code A} and {@code Z} are
 * other calls, and {@code H} and {@code G} are the heads of durable helpers.
 */
class CallEditsTest {
    private static final String ORDER = "M { A; P; Z; }";
    private static final String AMOUNT = "M { long amount = 12; P; end: out.yield(amount); }";
    private static final String AMOUNT2 = AMOUNT.replace("M ", "M2 ");
    private static final String NESTED =
            "M { long amount = 12; h(out, amount); Z; } @Durable(N + \"h\") @Suspends static void h(Out out, long amount) { int fee = 3; P; end: out.yield(amount + fee); }";
    private static final String EXTRACTED = NESTED.replace("M ", "M2 ").replace("= 3", "= 4");
    private static final String RECURSIVE =
            "M { h(out, 2); } @Durable(N + \"h\") @Suspends static void h(Out out, int n) { if (n == 0) { P; return; } A; h(out, n - 1); Z; }";

    private static final List<Edit> EDITS = List.of(
            edit(
                    "a passed call now lies ahead",
                    ORDER,
                    "M { P; A; Z; }",
                    "",
                    "the call \"past\" was passed and now lies ahead"),
            edit(
                    "a call that lay ahead now lies behind",
                    ORDER,
                    "M { A; Z; P; }",
                    "",
                    "the call \"z\" lay ahead and now lies behind"),
            edit(
                    "a passed call has moved ahead, into a helper",
                    ORDER,
                    "M { P; h(out); Z; } H { A; }",
                    "",
                    "\"past\" was passed"),
            edit(
                    "a call has moved within a helper, around its caller's place",
                    "M { h(out); P; g(out); } H { A; } G { Z; }",
                    "M { h(out); P; g(out); } H { } G { A; Z; }",
                    "",
                    "\"past\" was passed"),
            edit(
                    "a call has moved within a loop",
                    "M { for (int i = 0; i < 2; i++) { A; P; } }",
                    "M { for (int i = 0; i < 2; i++) { P; A; } }",
                    "",
                    "\"past\" was passed"),
            edit(
                    "a call after a loop has moved before it",
                    "M { for (int i = 0; i < 2; i++) { P; } Z; }",
                    "M { Z; for (int i = 0; i < 2; i++) { P; } }",
                    "",
                    "\"z\" lay ahead"),
            edit(
                    "a loop is unchanged",
                    "M { for (int i = 0; i < 2; i++) { A; P; } Z; }",
                    "M { for (int i = 0; i < 2; i++) { A; P; } Z; }",
                    "",
                    "[past, p, z]"),
            edit(
                    "calls added in a loop",
                    "M { for (int i = 0; i < 2; i++) { P; } }",
                    "M { for (int i = 0; i < 2; i++) { A; P; Z; } }",
                    "",
                    "[z, past, p, z]"),
            edit(
                    "calls added in branches",
                    ORDER,
                    "M { A; if (out == null) out.yield(\"b\"); else P; if (out != null) out.yield(\"c\"); Z; }",
                    "",
                    "[c, z]"),
            edit("calls removed on both sides", ORDER, "M { P; }", "", "[]"),
            edit(
                    "calls on both sides reordered among themselves",
                    "M { A; out.yield(\"past2\"); P; Z; out.yield(\"y\"); }",
                    "M { out.yield(\"past2\"); A; P; out.yield(\"y\"); Z; }",
                    "",
                    "[y, z]"),
            edit(
                    "calls on both sides moved into helpers",
                    ORDER,
                    "M { h(out); P; g(out); } H { A; } G { Z; }",
                    "",
                    "[z]"),
            edit(
                    "a helper that was passed is called again",
                    "M { h(out); P; } H { A; }",
                    "M { h(out); P; again: h(out); } H { A; }",
                    "",
                    "[past]"),
            edit("a recursive method is unchanged", RECURSIVE, RECURSIVE, "", "[z, z]"),
            edit(
                    "a move, and a migration that says where to go on",
                    ORDER,
                    "M2 { boolean paid = false; P; if (!paid) A; Z; }",
                    ".migrate(N, 1, frame -> { frame.set(\"paid\", true); frame.resumeAt(frame.label()); })",
                    "[z]"),
            edit(
                    "a move, and a migration that does not",
                    ORDER,
                    "M2 { P; A; Z; }",
                    ".migrate(N, 1, frame -> {})",
                    "Raise the method's version to 3"),
            edit(
                    "a migration resumes at another call",
                    ORDER,
                    "M2 { P; A; Z; }",
                    ".migrate(N, 1, frame -> frame.resumeAt(\"past\"))",
                    "[z]"),
            edit(
                    "a migration resumes at no call",
                    ORDER,
                    "M2 { P; }",
                    ".migrate(N, 1, frame -> frame.resumeAt(\"typo\"))",
                    "its migration resumes at \"typo\""),
            edit(
                    "a lost label leads past a call",
                    "M { P; out.yield(\"q\"); Z; out.yield(\"y\"); }",
                    "M { out.yield(\"q\"); Z; out.yield(\"y\"); }",
                    ".migrateLabel(N, \"p\", \"z\")",
                    "[y]"),
            edit(
                    "a value has a new meaning",
                    AMOUNT,
                    AMOUNT2,
                    ".migrate(N, 1, frame -> frame.set(\"amount\", frame.<Long>get(\"amount\") * 100))",
                    "[1200]"),
            edit(
                    "migrations chain",
                    AMOUNT,
                    "M3 { String text = \"\"; P; end: out.yield(text); }",
                    ".migrate(N, 2, frame -> frame.set(\"text\", \"c\" + frame.get(\"amount\"))).migrate(N, 1, frame -> frame.set(\"amount\", frame.<Long>get(\"amount\") * 100))",
                    "[c1200]"),
            edit(
                    "a frame of today's version is not migrated",
                    AMOUNT2,
                    AMOUNT2,
                    ".migrate(N, 1, frame -> frame.set(\"amount\", 0))",
                    "[12]"),
            edit("a version has no migration", AMOUNT, AMOUNT2, "", "Bring it up to date with migrate("),
            edit("older code refuses a newer version", AMOUNT2, AMOUNT, "", "stored by version 2"),
            edit(
                    "a migration throws",
                    AMOUNT,
                    AMOUNT2,
                    ".migrate(N, 1, frame -> frame.get(\"typo\"))",
                    "typo was not stored"),
            edit(
                    "a migration sets what is not there",
                    AMOUNT,
                    AMOUNT2,
                    ".migrate(N, 1, frame -> frame.set(\"amuont\", 1))",
                    "a migration sets amuont"),
            edit(
                    "the present call has moved into a helper",
                    AMOUNT,
                    EXTRACTED,
                    ".migrate(N, 1, frame -> frame.extract(\"h\", N + \"h\", 1).set(\"fee\", 3))",
                    "[15, z]"),
            edit(
                    "the same with no migration for it",
                    AMOUNT,
                    EXTRACTED,
                    ".migrate(N, 1, frame -> {})",
                    "no longer has that label"),
            edit(
                    "a helper has become part of its caller",
                    NESTED,
                    "M2 { long amount = 0; int fee = 0; P; end: out.yield(amount + fee); Z; }",
                    ".migrate(N, 1, frame -> frame.inline())",
                    "[15, z]"),
            edit(
                    "the two had a variable of the same name",
                    "M { int n = 1; h(out); out.yield(n); } H { int n = 2; P; end: out.yield(n); }",
                    "M2 { int n = 0; P; end: out.yield(n); out.yield(n); }",
                    ".migrate(N, 1, frame -> frame.inline())",
                    "the local n was still to be read"),
            edit(
                    "and the migration keeps both",
                    "M { int n = 1; h(out); out.yield(n); } H { int n = 2; P; end: out.yield(n); }",
                    "M2 { int n = 0, k = 0; P; end: out.yield(k); out.yield(n); }",
                    ".migrate(N, 1, frame -> frame.set(\"k\", frame.inline().get(\"n\")))",
                    "[2, 1]"),
            edit(
                    "a migration names no method",
                    AMOUNT,
                    AMOUNT,
                    ".migrateLocal(\"typo\", \"amount\", old -> 0)",
                    "Cannot build: migrateLocal has no target"),
            edit(
                    "a migration names no local",
                    AMOUNT,
                    AMOUNT,
                    ".migrateLocal(N, \"typo\", old -> 0)",
                    "Cannot build: migrateLocal names the local typo"),
            edit(
                    "a migration leads to no label",
                    AMOUNT,
                    AMOUNT,
                    ".migrateLabel(N, \"p\", \"typo\")",
                    "Cannot build: migrateLabel leads to \"typo\""),
            edit(
                    "a migration leads to no version",
                    AMOUNT,
                    AMOUNT,
                    ".migrate(N, 1, frame -> {})",
                    "Cannot build: migrate leads to version 2"),
            edit(
                    "a migration names no field",
                    AMOUNT,
                    "record R(int n) {} M { P; }",
                    ".migrateField(K.R.class, \"typo\", old -> 0)",
                    "Cannot build: migrateField names the field typo"),
            edit(
                    "a drop names no method",
                    AMOUNT,
                    AMOUNT,
                    ".dropLocal(\"typo\", \"x\")",
                    "Cannot build: dropLocal has no target"));

    @TestFactory
    Stream<DynamicTest> edits(@TempDir Path folder) throws Exception {
        return Edit.tests(EDITS, folder);
    }

    private static Edit edit(String name, String before, String after, String builder, String outcome) {
        return new Edit(name, expand(before), expand(after), builder, outcome);
    }

    private static String expand(String members) {
        return members.replace("A;", "out.yield(\"past\");")
                .replace("P;", "out.yield(\"p\");")
                .replace("Z;", "out.yield(\"z\");")
                .replace("H {", "@Durable(N + \"h\") @Suspends static void h(Out out) {")
                .replace("G {", "@Durable(N + \"g\") @Suspends static void g(Out out) {");
    }
}
