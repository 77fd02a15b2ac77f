package dev.rowhaul.spread;

import dev.rowhaul.target.remote.Step;
import java.util.List;

/** The steps of a submission that have yet to start. It holds only numbers, and stays small however many there are. */
public record Agenda(String submission, List<Lane> lanes) {
    /** One source's steps, in order. Those that run at once take no more than its connections together. */
    public record Lane(int connections, List<Series> waiting) {}

    /**
     * So many steps in a row: successive units if the part is {@link Step#TABLES}, and else one unit's successive parts.
     *
     * @param jobs how many each unit may use; a range takes one
     */
    public record Series(int unit, int part, int count, int jobs) {}
}
