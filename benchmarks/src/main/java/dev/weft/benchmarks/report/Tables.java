package dev.weft.benchmarks.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The results of one run, as Markdown. */
final class Tables {
    /** Making a generator allocates once; spread over its elements, that stays below this. */
    private static final double ZERO_BYTES = 0.05;

    private Tables() {}

    static String scores(List<Score> scores) {
        var lines = new ArrayList<List<String>>();
        lines.add(List.of("Benchmark", "Contender", "Score", "Error", "Bytes allocated"));
        for (Score score : scores) {
            lines.add(List.of(
                    score.row(),
                    score.contender(),
                    amount(score),
                    number("± %.1f", score.error()),
                    number("%.1f", score.allocated())));
        }
        return table(lines);
    }

    static String goals(List<Score> scores) {
        var lines = new ArrayList<List<String>>();
        lines.add(List.of("Work", "Weft", "Compared with", "Ratio", "Target", "Met"));
        for (Score score : scores) {
            if (score.goal() != null) {
                lines.add(line(score, score.goal(), scores));
            }
        }
        return table(lines);
    }

    private static List<String> line(Score weft, Goal goal, List<Score> scores) {
        Optional<Score> peer = scores.stream()
                .filter(other -> other.row().equals(weft.row()))
                .filter(other -> goal.over().isEmpty()
                        ? other.isPeer()
                        : other.contender().equals(goal.over()))
                .min(Comparator.comparingDouble(Score::value));
        double ratio = peer.map(best -> best.value() / weft.value()).orElse(Double.NaN);
        boolean absolute = Double.isFinite(goal.atMost());
        boolean met = (absolute ? weft.value() <= goal.atMost() : ratio >= goal.times())
                && (!goal.zeroBytes() || weft.allocated() < ZERO_BYTES);
        String target = absolute ? number("at most %.0f ", goal.atMost()) + weft.unit() : number("%.2f×", goal.times());
        return List.of(
                goal.value(),
                amount(weft) + (goal.zeroBytes() ? number(", %.2f B", weft.allocated()) : ""),
                peer.map(best -> best.contender() + " " + amount(best)).orElse("not run"),
                number("%.2f×", ratio),
                target + (goal.zeroBytes() ? ", 0 B" : ""),
                peer.isEmpty() && !absolute ? "" : met ? "yes" : "NO");
    }

    private static String amount(Score score) {
        return number(score.value() < 100 ? "%.1f " : "%.0f ", score.value()) + score.unit();
    }

    private static String number(String format, double value) {
        return Double.isNaN(value) ? "" : String.format(Locale.ROOT, format, value);
    }

    private static String table(List<List<String>> lines) {
        int[] widths = new int[lines.getFirst().size()];
        Arrays.setAll(
                widths,
                column -> lines.stream()
                        .mapToInt(line -> line.get(column).length())
                        .max()
                        .orElseThrow());
        var all = new ArrayList<>(lines);
        all.add(1, Arrays.stream(widths).mapToObj("-"::repeat).toList());
        var text = new StringBuilder();
        for (List<String> line : all) {
            for (int column = 0; column < widths.length; column++) {
                String cell = line.get(column);
                text.append("| ").append(cell).repeat(' ', widths[column] - cell.length() + 1);
            }
            text.append("|\n");
        }
        return text.toString();
    }
}
