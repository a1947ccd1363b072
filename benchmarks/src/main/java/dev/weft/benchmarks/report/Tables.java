package dev.weft.benchmarks.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** The results of one run, as Markdown. */
final class Tables {
    private Tables() {}

    static String scores(List<Score> scores) {
        var lines = new ArrayList<List<String>>();
        lines.add(List.of("Benchmark", "Contender", "Median", "Least", "Most", "Bytes allocated"));
        for (Score score : scores) {
            lines.add(List.of(
                    score.row(),
                    score.contender(),
                    amount(score),
                    number("%.1f", score.least()),
                    number("%.1f", score.most()),
                    number("%.1f", score.allocated())));
        }
        return table(lines);
    }

    static String verdicts(List<Verdict> verdicts) {
        var lines = new ArrayList<List<String>>();
        lines.add(List.of("Work", "Weft", "Compared with", "Ratio", "Target", "Met"));
        verdicts.stream().map(Tables::line).forEach(lines::add);
        return table(lines);
    }

    /** The geometric mean and the worst of the rows that are compared with their best peer. */
    static String summary(List<Verdict> verdicts) {
        List<Verdict> races =
                verdicts.stream().filter(Verdict::isAgainstBestPeer).toList();
        double meanLog = races.stream()
                .mapToDouble(race -> Math.log(race.ratio()))
                .average()
                .orElse(0);
        long behind = races.stream().filter(race -> race.ratio() < 1).count();
        return races.stream()
                .min(Comparator.comparingDouble(Verdict::ratio))
                .map(worst -> String.format(
                        Locale.ROOT,
                        "Against the best peer in %d rows: geometric mean %.2f×, behind in %d, worst %.2f× (%s).",
                        races.size(),
                        Math.exp(meanLog),
                        behind,
                        worst.ratio(),
                        worst.work()))
                .orElse("No row had a peer.");
    }

    private static List<String> line(Verdict verdict) {
        Goal goal = verdict.goal();
        Score weft = verdict.weft();
        Score peer = verdict.peer();
        String target = verdict.isAbsolute()
                ? number("at most %.0f ", goal.atMost()) + weft.unit()
                : goal.times() > 0 ? number("%.2f×", goal.times()) : "";
        return List.of(
                verdict.work(),
                amount(weft) + (goal.zeroBytes() ? number(", %.2f B", weft.allocated()) : ""),
                peer == null ? "" : peer.contender() + " " + amount(peer),
                number("%.2f×", verdict.ratio()),
                target + (goal.zeroBytes() ? ", 0 B" : ""),
                !verdict.isJudged() ? "" : verdict.isMet() ? "yes" : "NO");
    }

    private static String amount(Score score) {
        return number(score.value() < 100 ? "%.1f " : "%.0f ", score.value()) + score.unit();
    }

    private static String number(String format, double value) {
        return Double.isNaN(value) ? "" : String.format(Locale.ROOT, format, value);
    }

    private static String table(List<List<String>> lines) {
        int[] widths = new int[lines.get(0).size()];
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
                text.append("| ").append(cell).append(" ".repeat(widths[column] - cell.length() + 1));
            }
            text.append("|\n");
        }
        return text.toString();
    }
}
