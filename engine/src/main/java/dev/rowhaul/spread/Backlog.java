package dev.rowhaul.spread;

import dev.rowhaul.spread.Agenda.Series;
import dev.rowhaul.target.remote.Step;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/** Says which of an agenda's steps may start next. The same calls always get the same answers, so it can be replayed. */
public final class Backlog {
    /** @param unitJobs how many the step's unit may use */
    public record Ticket(Step step, int lane, int unitJobs) {
        /** The connections that it may open to its source. */
        public int jobs() {
            return step.part() > 0 ? 1 : unitJobs;
        }
    }

    private record Lane(int connections, Deque<Series> waiting, List<Ticket> running) {}

    private final String submission;
    private final List<Lane> lanes;
    private int turn;

    public Backlog(Agenda agenda) {
        this.submission = agenda.submission();
        this.lanes = agenda.lanes().stream()
                .map(lane -> new Lane(lane.connections(), new ArrayDeque<>(lane.waiting()), new ArrayList<>()))
                .toList();
    }

    /** The next step of a source that has connections for it. Sources take turns. */
    public Optional<Ticket> take() {
        for (int tried = 0; tried < lanes.size(); tried++) {
            int number = turn;
            turn = (turn + 1) % lanes.size();
            Lane lane = lanes.get(number);
            Series first = lane.waiting().peekFirst();
            if (first == null) {
                continue;
            }
            Ticket ticket = new Ticket(new Step(submission, first.unit(), first.part()), number, first.jobs());
            if (lane.running().stream().mapToInt(Ticket::jobs).sum() + ticket.jobs() <= lane.connections()) {
                lane.waiting().removeFirst();
                if (first.count() > 1) {
                    lane.waiting().addFirst(rest(first));
                }
                lane.running().add(ticket);
                return Optional.of(ticket);
            }
        }
        return Optional.empty();
    }

    /** A split load goes ahead of the tables that wait, so that few stages are open at once. */
    public void ended(Ticket ticket, Outcome outcome) {
        Lane lane = lanes.get(ticket.lane());
        int unit = ticket.step().unit();
        lane.running().remove(ticket);
        if (outcome.verdict() != Outcome.Verdict.SPLIT && ticket.step().part() <= 0) {
            return;
        }
        if (outcome.ranges() > 0) {
            lane.waiting().addFirst(new Series(unit, 1, outcome.ranges(), ticket.unitJobs()));
        } else if (outcome.verdict() == Outcome.Verdict.GAVE_UP) {
            lane.waiting().removeIf(series -> series.unit() == unit);
        }
        if (lane.waiting().stream().noneMatch(series -> series.unit() == unit)
                && lane.running().stream().noneMatch(other -> other.step().unit() == unit)) {
            lane.waiting().addFirst(new Series(unit, Step.FINISH, 1, ticket.unitJobs()));
        }
    }

    /** What is left once no step is running, if anything. */
    public Optional<Agenda> rest() {
        List<Agenda.Lane> left = lanes.stream()
                .filter(lane -> !lane.waiting().isEmpty())
                .map(lane -> new Agenda.Lane(lane.connections(), List.copyOf(lane.waiting())))
                .toList();
        return left.isEmpty() ? Optional.empty() : Optional.of(new Agenda(submission, left));
    }

    private static Series rest(Series series) {
        return series.part() == Step.TABLES
                ? new Series(series.unit() + 1, Step.TABLES, series.count() - 1, series.jobs())
                : new Series(series.unit(), series.part() + 1, series.count() - 1, series.jobs());
    }
}
