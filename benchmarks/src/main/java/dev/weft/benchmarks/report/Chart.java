package dev.weft.benchmarks.report;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** Draws each ratio as a bar from 1 on a logarithmic axis, with a tick at its target, in SVG. */
final class Chart {
    private static final int WIDTH = 860;
    private static final int TOP = 56;
    private static final int LINE = 22;
    private static final int LABELS_END = 400;
    private static final int AT_ONE = 550;
    private static final int DOUBLING = 62;
    private static final double LEAST = 0.25;
    private static final double MOST = 16;

    private final StringBuilder svg = new StringBuilder();

    private Chart() {}

    static String draw(List<Verdict> verdicts, int jdk) {
        List<Verdict> bars = verdicts.stream()
                .filter(verdict -> verdict.isJudged() && verdict.peer() != null)
                .sorted(Comparator.comparingDouble(Verdict::ratio).reversed())
                .toList();
        int bottom = TOP + bars.size() * LINE;
        var chart = new Chart();
        chart.add(
                "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' font-family='sans-serif' font-size='12'>",
                WIDTH, bottom + 10);
        chart.add("<rect width='100%%' height='100%%' fill='white'/>");
        chart.text(
                WIDTH / 2.0,
                20,
                "middle",
                "Weft on JDK " + jdk + ": longer to the right is better. A tick is a target; an orange bar misses it.");
        for (double ratio = LEAST; ratio <= MOST; ratio *= 2) {
            chart.add("<path d='M%.1f %dV%d' stroke='%s'/>", x(ratio), TOP - 6, bottom, ratio == 1 ? "#555" : "#ddd");
            chart.text(x(ratio), TOP - 12, "middle", ratio < 1 ? ratio + "×" : (int) ratio + "×");
        }
        for (int i = 0; i < bars.size(); i++) {
            chart.bar(bars.get(i), TOP + i * LINE);
        }
        chart.add("</svg>");
        return chart.svg.toString();
    }

    private void bar(Verdict verdict, int y) {
        double end = x(verdict.ratio());
        double tick = verdict.isAbsolute() ? AT_ONE : x(verdict.goal().times());
        text(LABELS_END, y + 13, "end", verdict.work().replace("`", ""));
        add("<path d='M%d %dH%.1f' stroke-width='14' stroke='%s'/>", AT_ONE, y + 9, end, colour(verdict));
        if (!verdict.isAbsolute()) {
            add("<path d='M%.1f %dv18' stroke-width='2' stroke='black'/>", tick, y);
        }
        double right = Math.max(AT_ONE, Math.max(end, tick));
        text(right + 6, y + 13, "start", String.format(Locale.ROOT, "%.2f×", verdict.ratio()));
    }

    private static String colour(Verdict verdict) {
        return verdict.isMet() ? "#4a90c9" : "#e8893a";
    }

    private static double x(double ratio) {
        return AT_ONE + DOUBLING * Math.log(Math.max(LEAST, Math.min(MOST, ratio))) / Math.log(2);
    }

    private void text(double x, int y, String anchor, String words) {
        String escaped = words.replace("&", "&amp;").replace("<", "&lt;");
        add("<text x='%.1f' y='%d' text-anchor='%s'>%s</text>", x, y, anchor, escaped);
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private void add(String format, Object... arguments) {
        svg.append(String.format(Locale.ROOT, format, arguments)).append('\n');
    }
}
