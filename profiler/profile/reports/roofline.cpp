// The roofline plot. Places are percentages, so that it fits any width and its text keeps its size.
#include <algorithm>
#include <cmath>

#include "common/text.hpp"
#include "profile/reports/markup.hpp"

namespace ck::profiler {
namespace {

/// Logarithmic, in whole decades.
class Axis {
  public:
    Axis(double least, double most)
        : first_(static_cast<int>(std::floor(std::log10(least)))),
          last_(static_cast<int>(std::ceil(std::log10(most)))) {}

    double least() const { return std::pow(10.0, first_); }
    double most() const { return std::pow(10.0, last_); }
    double percent(double value) const {
        return 100 * (std::log10(value) - first_) / (last_ - first_);
    }

    /// Few enough that their labels fit a narrow window.
    std::vector<double> ticks() const {
        std::vector<double> values;
        for (int power = first_; power <= last_; power += 1 + ((last_ - first_) / 7))
            values.push_back(std::pow(10.0, power));
        return values;
    }

  private:
    int first_;
    int last_;
};

struct Point {
    double intensity;  ///< FLOP for each byte.
    double tflops;
};

std::string tick_label(double value) {
    if (value < 0.5e-3 || value > 2e4) return "1e" + fixed(std::log10(value), 0);
    return significant(value * (1 + 1e-9), 1);
}

class Plot {
  public:
    Plot(std::ostream& out, Axis across, Axis up) : out_(&out), across_(across), up_(up) {}

    double x(Point point) const { return across_.percent(point.intensity); }
    double y(Point point) const { return 100 - up_.percent(point.tflops); }

    void line(const char* style, Point from, Point to) const {
        *out_ << "<line class='" << style << "'" << place(from, "x1", "y1") << place(to, "x2", "y2")
              << "/>\n";
    }

    /// `right` and `down` are in pixels.
    void label(const char* style, Point point, int right, int down, const std::string& text) const {
        *out_ << "<text class='" << style << "'" << place(point, "x", "y") << " dx='" << right
              << "' dy='" << down << "'>" << escaped(text) << "</text>\n";
    }

    void dot(const char* style, Point point, int radius, const std::string& tip) const {
        *out_ << "<circle class='" << style << "'" << place(point, "cx", "cy") << " r='" << radius
              << "'><title>" << escaped(tip) << "</title></circle>\n";
    }

    void area(const std::vector<Point>& corners) const {
        *out_ << "<svg viewBox='0 0 100 100' preserveAspectRatio='none'><polygon points='";
        for (const Point corner : corners)
            *out_ << fixed(x(corner), 2) << ',' << fixed(y(corner), 2) << ' ';
        *out_ << "'/></svg>\n";
    }

    void grid() const {
        for (const double tick : across_.ticks()) {
            line("grid", {tick, up_.least()}, {tick, up_.most()});
            label("middle", {tick, up_.least()}, 0, 18, tick_label(tick));
        }
        for (const double tick : up_.ticks()) {
            line("grid", {across_.least(), tick}, {across_.most(), tick});
            label("end", {across_.least(), tick}, -8, 4, tick_label(tick));
        }
        label("start", {across_.least(), up_.most()}, -44, -16, "TFLOP/s");
        label("middle", {std::sqrt(across_.least() * across_.most()), up_.least()}, 0, 38,
              "FLOP per byte");
    }

  private:
    std::string place(Point point, const std::string& x_name, const std::string& y_name) const {
        return " " + x_name + "='" + fixed(x(point), 2) + "%' " + y_name + "='" +
               fixed(y(point), 2) + "%'";
    }

    std::ostream* out_;
    Axis across_;
    Axis up_;
};

}  // namespace

void write_roofline(std::ostream& out, const Report& report) {
    const Results& results = report.results;
    const std::vector<Result> timed = report.timed();
    const double intensity = results.flops / results.bytes;
    const auto point_of = [&](const Result& result) {
        return Point{intensity, results.tflops(result)};
    };
    const Point best = point_of(timed.front());
    const double slope = report.memory.value / 1e3;
    const Point ridge{report.arithmetic.value / slope, report.arithmetic.value};

    const Axis across(std::min(intensity, ridge.intensity) / 4,
                      std::max(intensity, ridge.intensity) * 3);
    const Point foot{across.least(), across.least() * slope};
    const Point end{across.most(), ridge.tflops};
    const Axis up(std::min(foot.tflops, point_of(timed.back()).tflops / 1.3),
                  std::max(ridge.tflops, best.tflops) * 1.3);
    const Plot plot(out, across, up);

    out << "<svg role='img' aria-label='Roofline plot of the ranking'>\n";
    plot.area({{foot.intensity, up.least()}, foot, ridge, end, {end.intensity, up.least()}});
    plot.grid();
    plot.line("roof", foot, ridge);
    plot.line("roof", ridge, end);
    plot.line("guide", {intensity, up.least()},
              {intensity, std::min(ridge.tflops, intensity * slope)});
    plot.label("end limit", end, -4, -8, significant(ridge.tflops, 3) + " TFLOP/s");
    plot.label("start limit", foot, 12, plot.y(foot) > 93 ? -6 : 14,
               significant(report.memory.value, 3) + " GB/s");
    // From the slowest, so that the faster ones lie on top.
    for (std::size_t rank = timed.size(); rank > 0; --rank) {
        const Result& result = timed[rank - 1];
        plot.dot(rank == 1 ? "best" : "other", point_of(result), rank == 1 ? 7 : 5,
                 std::to_string(rank) + ". " + result.name + ": " +
                     significant(results.tflops(result), 3) + " TFLOP/s");
    }
    const bool has_room = plot.x(best) < 70;
    plot.label(has_room ? "start winner" : "end winner", best, has_room ? 12 : -12, 16,
               significant(best.tflops, 3) + " TFLOP/s");
    out << "</svg>\n";
}

}  // namespace ck::profiler
