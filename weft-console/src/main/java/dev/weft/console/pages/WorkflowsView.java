package dev.weft.console.pages;

import dev.weft.Blocking;
import dev.weft.console.pages.Counts.Count;
import dev.weft.console.pages.Words.Time;
import dev.weft.durable.Limits;
import dev.weft.durable.RunInfo.Status;
import dev.weft.durable.RunReader;
import dev.weft.durable.ScheduleInfo;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Each workflow's counts and limits, and the schedules. */
@Blocking
record WorkflowsView(List<String> statuses, List<Workflow> workflows, Time counted, List<Schedule> schedules) {
    record Workflow(String name, String link, List<Cell> cells, String limits) {}

    record Cell(String status, String count, boolean none, String link) {}

    record Schedule(String name, String workflow, String cron, String zone, Time next, String last, String lastLink) {}

    static WorkflowsView read(RunReader reader, Counts counts) {
        Count count = counts.get();
        Map<String, Limits> limits = reader.limits();
        Set<String> names = new TreeSet<>(count.byWorkflow().keySet());
        names.addAll(limits.keySet());
        return new WorkflowsView(
                Stream.of(Status.values()).map(Words::label).toList(),
                names.stream()
                        .map(name -> workflow(name, count, Explanations.describe(limits.get(name))))
                        .toList(),
                Words.time(count.time()),
                reader.schedules().stream().map(WorkflowsView::schedule).toList());
    }

    private static Workflow workflow(String name, Count count, String limits) {
        Parameters filter = Parameters.NONE.with("workflow", name);
        List<Cell> cells = Stream.of(Status.values())
                .map(status -> {
                    long runs = count.of(name, status);
                    String key = Words.key(status);
                    return new Cell(
                            key,
                            Words.number(runs),
                            runs == 0,
                            filter.with("status", key).link(""));
                })
                .toList();
        return new Workflow(name, filter.link(""), cells, limits);
    }

    private static Schedule schedule(ScheduleInfo schedule) {
        String last = Objects.requireNonNullElse(schedule.lastRun(), "");
        return new Schedule(
                schedule.name(),
                schedule.workflow(),
                schedule.cron(),
                schedule.zone().getId(),
                Words.time(schedule.nextTick()),
                last,
                Parameters.linkToRun(last));
    }
}
