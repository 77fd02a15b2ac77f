package dev.rowhaul.bench.row;

import dev.rowhaul.bench.data.Shape;
import dev.rowhaul.bench.measure.Copy;
import dev.rowhaul.bench.measure.Entrant;
import dev.rowhaul.bench.measure.Options;
import dev.rowhaul.bench.measure.Track;
import dev.rowhaul.bench.report.Figures;
import dev.rowhaul.bench.report.Goal;
import dev.rowhaul.bench.report.Sample;
import dev.rowhaul.bench.report.Section;
import dev.rowhaul.bench.tool.Ingestr;
import dev.rowhaul.bench.tool.Interfaces;
import dev.rowhaul.bench.tool.PythonLibrary;
import dev.rowhaul.bench.tool.Task;
import dev.rowhaul.bench.tool.Tool;
import dev.rowhaul.bench.tool.Workers;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Every job and every interface, once, on tables that look nothing like orders. The peers are the two fastest loaders. */
public final class Shapes implements Row {
    private static final String LOAD = "load";

    @Override
    public String id() {
        return "shapes";
    }

    @Override
    public String title() {
        return "Other shapes";
    }

    @Override
    public void measure(Track track) {
        for (Shape shape : Shape.all((double) track.options().rows / Options.USUAL_ROWS)) {
            Copy copy = new Copy(ROWHAUL, shape);
            try (Workers workers = new Workers()) {
                List<Entrant> entrants = new ArrayList<>(List.of(
                        once(shape, LOAD, ROWHAUL, () -> copy.loadAndSettle(Task.LOAD)),
                        load(shape, LOAD, PythonLibrary.DUCKDB),
                        once(shape, "second sync", ROWHAUL, () -> copy.sync(Task.SYNC)),
                        once(shape, "1% changed", ROWHAUL, () -> edited(shape, copy, Task.SYNC)),
                        once(
                                shape,
                                "verify",
                                ROWHAUL,
                                () -> copy.execute(ROWHAUL, Task.VERIFY).expecting(0)),
                        once(shape, "follow 1%", ROWHAUL, () -> {
                            copy.execute(ROWHAUL, Task.BEGIN).expecting(0);
                            return edited(shape, copy, Task.CATCH_UP);
                        }),
                        load(shape, "Python", Interfaces.PYTHON),
                        load(shape, "Java API", Interfaces.JAVA),
                        load(shape, "Singer", Interfaces.SINGER),
                        load(shape, "Temporal", workers)));
                // It takes a process for each table, which the row `small` shows to be far behind.
                if (shape.tables().size() == 1) {
                    entrants.add(2, load(shape, LOAD, new Ingestr()));
                }
                track.race(entrants.toArray(Entrant[]::new));
            }
        }
    }

    @Override
    public List<Goal> goals(Figures figures) {
        return figures.works().stream()
                .filter(work -> work.endsWith(Section.ACROSS + LOAD))
                .map(work -> Goal.faster(work, 1, "the fastest peer", figures.leadOverFastest(work)))
                .toList();
    }

    private static Sample edited(Shape shape, Copy copy, Task task) {
        shape.edit();
        return copy.sync(task);
    }

    private static Entrant load(Shape shape, String job, Tool tool) {
        return once(shape, job, tool, new Copy(tool, shape)::loadAndDrop);
    }

    private static Entrant once(Shape shape, String job, Tool tool, Supplier<Sample> attempt) {
        return new Entrant(shape.name() + Section.ACROSS + job, tool, attempt).once();
    }
}
