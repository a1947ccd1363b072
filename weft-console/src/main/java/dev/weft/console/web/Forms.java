package dev.weft.console.web;

import dev.weft.console.pages.Parameters;
import dev.weft.durable.RunClient;
import dev.weft.durable.cli.Actions;
import dev.weft.durable.cli.Actions.Outcome;
import dev.weft.durable.cli.Durations;
import dev.weft.durable.cli.ValueType;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Carries out the forms that change a run. */
final class Forms {
    private final RunClient engine;
    private final Settings settings;

    Forms(RunClient engine, Settings settings) {
        this.engine = engine;
        this.settings = settings;
    }

    /** An existing run's id is in the query, since a browser would change any line breaks in a form's field. */
    Outcome submit(String path, Parameters query, Parameters form) {
        if (settings.readOnly()) {
            throw new Refused(403, "This console is read-only.");
        }
        Actions run = new Actions(engine, (path.equals("/start") ? form : query).get("id"));
        return switch (path) {
            case "/start" ->
                run.start(
                        form.get("workflow"),
                        value(form),
                        form.has("delay") ? Durations.parse(form.get("delay")) : Duration.ZERO);
            case "/signal" -> run.signal(form.get("name"), value(form), form.has("key") ? form.get("key") : null);
            case "/cancel" -> run.cancel();
            case "/terminate" -> run.terminate(form.has("reason") ? form.get("reason") : "Terminated from the console");
            case "/retry" -> run.retry();
            case "/restart" -> run.restart();
            default -> throw new Refused(404, "There is no such action.");
        };
    }

    /** An empty field is null, except as text. */
    private @Nullable Object value(Parameters form) {
        ValueType type = settings.types().stream()
                .filter(offered -> offered.name().equals(form.get("type")))
                .findFirst()
                .orElseThrow(
                        () -> new Refused(400, "This console does not offer the type \"" + form.get("type") + "\"."));
        return form.has("value") || type == ValueType.TEXT ? type.parse(form.get("value")) : null;
    }
}
