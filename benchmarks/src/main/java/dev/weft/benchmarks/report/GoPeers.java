package dev.weft.benchmarks.report;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs the Go side of some rows with {@code go test -bench}. */
final class GoPeers {
    private static final Pattern RESULT = Pattern.compile("Benchmark(\\w+?)(?:-\\d+)?\\s+\\d+\\s.*");

    private GoPeers() {}

    /** Returns no scores if Go is not installed. */
    static List<Score> run(Path folder, Collection<String> rows) throws IOException, InterruptedException {
        Process go;
        try {
            go = new ProcessBuilder("go", "test", "-bench=^Benchmark(" + String.join("|", rows) + ")$")
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .start();
        } catch (IOException e) {
            System.out.println("Go is left out: " + e.getMessage());
            return List.of();
        }
        List<String> lines;
        try (var output = go.inputReader()) {
            lines = output.lines().toList();
        }
        if (go.waitFor() != 0) {
            throw new IOException("go test failed:\n" + String.join("\n", lines));
        }
        var scores = new ArrayList<Score>();
        for (String line : lines) {
            Matcher result = RESULT.matcher(line);
            if (result.matches()) {
                boolean retained = line.contains(Score.RETAINED);
                double value = metric(line, retained ? Score.RETAINED : "ns/op");
                scores.add(new Score(
                        result.group(1),
                        null,
                        "go",
                        value,
                        value,
                        value,
                        retained ? "B" : "ns",
                        Double.NaN,
                        null,
                        true));
            }
        }
        return scores;
    }

    private static double metric(String line, String unit) {
        List<String> words = List.of(line.split("\\s+", -1));
        return Double.parseDouble(words.get(words.indexOf(unit) - 1));
    }
}
