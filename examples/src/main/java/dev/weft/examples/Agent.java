package dev.weft.examples;

import dev.weft.Blocking;
import dev.weft.RetryPolicy;
import dev.weft.Suspends;
import dev.weft.Weft;
import dev.weft.durable.Child;
import dev.weft.durable.Choice;
import dev.weft.durable.Durable;
import dev.weft.durable.Engine;
import dev.weft.durable.Run;
import dev.weft.durable.RunInfo.Status;
import dev.weft.durable.Snapshots;
import dev.weft.durable.StepOptions;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An agent's loop as one durable method: a model asks for tools, the tools run as children, and a person approves those
 * that destroy. Kill it at any point and start it again on the same file, and it goes on where it was. A script stands in
 * for the model, and a map for the disk that the tools look at.
 */
public final class Agent {
    private static final String ID = "free-space";
    private static final Map<String, Integer> GIGABYTES = Map.of("cache", 41, "logs", 17, "photos", 3);
    private static final Set<Status> ALIVE = Set.of(Status.READY, Status.RUNNING, Status.WAITING, Status.OVERDUE);
    private static final StepOptions MODEL_CALL =
            StepOptions.DEFAULT.withTimeout(Duration.ofMinutes(2)).withRetry(RetryPolicy.attempts(5));

    record ToolCall(String tool, String folder) {
        boolean destroys() {
            return tool.equals("delete");
        }

        @Override
        public String toString() {
            return tool + " " + folder;
        }
    }

    /** What the model says. With no calls, it has finished. */
    record Reply(String text, List<ToolCall> calls) {}

    /** A request for approval. Its number tells an answer to it from a late answer to an earlier one. */
    record Question(int number, String text, boolean open) {}

    private Agent() {}

    @Durable("agent")
    @Suspends
    static String agent(Run run, String goal) {
        List<String> transcript = new ArrayList<>(List.of(goal));
        for (int turn = 1; ; turn++) {
            Reply reply = run.step("think", MODEL_CALL, key -> model(transcript));
            transcript.add(reply.text());
            if (reply.calls().isEmpty()) {
                return reply.text();
            }
            if (reply.calls().stream().anyMatch(ToolCall::destroys)) {
                run.publish("question", new Question(turn, reply.text(), true));
                boolean approved = run.select(
                        "approval",
                        Choice.signal("answer " + turn, Boolean.class, yes -> yes),
                        Choice.timeout(Duration.ofDays(3), () -> false));
                run.publish("question", new Question(turn, reply.text(), false));
                if (!approved) {
                    reply.calls().forEach(call -> transcript.add(call + ": refused"));
                    continue;
                }
            }
            List<Child<String>> tools = run.spawnAll("call tools", "tool", reply.calls());
            List<String> results = run.joinAll("tool results", tools);
            transcript.addAll(results);
        }
    }

    /** As a run of its own, each call has its own retries and history, and any worker may take it. */
    @Durable("tool")
    @Suspends
    static String tool(Run run, ToolCall call) {
        return run.step("call", RetryPolicy.attempts(3), key -> call + ": " + GIGABYTES.get(call.folder()) + " GB");
    }

    /** Measures every folder, asks to delete the large ones in turn, and then sums up. */
    private static Reply model(List<String> transcript) {
        List<String> folders = GIGABYTES.keySet().stream().sorted().toList();
        if (transcript.size() == 1) {
            return new Reply(
                    "I will measure the folders.",
                    folders.stream()
                            .map(folder -> new ToolCall("measure", folder))
                            .toList());
        }
        for (String folder : folders) {
            ToolCall delete = new ToolCall("delete", folder);
            int size = GIGABYTES.getOrDefault(folder, 0);
            if (size > 10 && transcript.stream().noneMatch(line -> line.startsWith(delete + ":"))) {
                return new Reply("May I delete " + folder + " (" + size + " GB)?", List.of(delete));
            }
        }
        return new Reply(
                "Finished. "
                        + transcript.stream()
                                .filter(line -> line.startsWith("delete"))
                                .toList(),
                List.of());
    }

    static Snapshots snapshots() {
        return Snapshots.builder()
                .allow(ToolCall.class, Reply.class, Question.class)
                .build();
    }

    @Blocking
    @SuppressWarnings("DefaultCharset") // The terminal's own is the right one.
    public static void main(String[] args) throws IOException {
        if (args.length != 1) {
            System.err.println("usage: Agent FILE");
            System.exit(2);
        }
        converse(Path.of(args[0]), new BufferedReader(new InputStreamReader(System.in)), System.out);
    }

    /** Works on the run and puts its questions to a person, until it ends or the input does. */
    @Blocking
    static void converse(Path file, BufferedReader in, PrintStream out) throws IOException {
        try (Engine engine = Engine.sqlite(file, snapshots())) {
            engine.register("agent", Agent::agent);
            engine.register("tool", Agent::tool);
            engine.start("agent", ID, "Free some disk space.");
            for (Question question = nextQuestion(engine, 0);
                    question != null;
                    question = nextQuestion(engine, question.number())) {
                out.println(question.text() + " [y/n]");
                String answer = in.readLine();
                if (answer == null) {
                    return;
                }
                engine.signal(ID, "answer " + question.number(), answer.strip().equalsIgnoreCase("y"));
            }
            out.println(engine.<String>result(ID));
        }
    }

    /** Waits for a question that is open, and later than the one just answered. Null once the run can go no further. */
    @Suspends
    private static @Nullable Question nextQuestion(Engine engine, int answered) {
        while (ALIVE.contains(engine.find(ID).orElseThrow().status())) {
            Question question = engine.query(ID, "question");
            if (question != null && question.open() && question.number() > answered) {
                return question;
            }
            Weft.sleep(Duration.ofMillis(20));
        }
        return null;
    }
}
