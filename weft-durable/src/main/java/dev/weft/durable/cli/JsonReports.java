package dev.weft.durable.cli;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import dev.weft.Blocking;
import dev.weft.durable.RunEvent;
import dev.weft.durable.RunInfo;
import dev.weft.durable.RunReader;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;

/** Reports as one JSON document each. The fields are named as in the engine's records. */
@Blocking
final class JsonReports implements Reports {
    /** ASCII reads the same whatever the locale, and has no control characters that JSON would leave bare. */
    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
            .addModule(new SimpleModule().addSerializer(Instant.class, ToStringSerializer.instance))
            .build();

    private record Event(Instant time, RunEvent.Kind kind, String place, int attempt, long millis, String detail) {}

    private record Check(List<String> variables, List<RunInfo> unchecked, List<RunInfo> refused) {}

    private final PrintWriter out;

    /** Whether the array that is being printed has an element yet. */
    private boolean begun;

    JsonReports(PrintWriter out) {
        this.out = out;
    }

    @Override
    public void list(RunReader reader, Selection selection) {
        selection.forEachPage(reader, page -> {
            page.forEach(this::element);
            return !out.checkError();
        });
        endArray();
    }

    @Override
    public void show(RunReader reader, RunInfo run) {
        ObjectNode fields = MAPPER.valueToTree(run);
        fields.setAll(MAPPER.<ObjectNode>valueToTree(reader.inspect(run.id())));
        fields.putPOJO("published", reader.published(run.id()));
        fields.putPOJO("signals", reader.signals(run.id()));
        out.println(json(fields));
    }

    @Override
    public void history(List<RunEvent> events) {
        for (RunEvent event : events) {
            long millis = event.duration().toMillis();
            element(new Event(event.time(), event.kind(), event.place(), event.attempt(), millis, event.detail()));
        }
        endArray();
    }

    @Override
    public void outcome(Actions.Outcome outcome) {
        out.println(json(outcome));
    }

    @Override
    public void check(List<String> variables, List<RunInfo> unchecked, List<RunInfo> refused) {
        out.println(json(new Check(variables, unchecked, refused)));
    }

    private void element(Object value) {
        out.print((begun ? "," : "[") + System.lineSeparator() + json(value));
        begun = true;
    }

    private void endArray() {
        out.println(begun ? System.lineSeparator() + "]" : "[]");
    }

    private static String json(Object value) {
        try {
            return MAPPER.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
