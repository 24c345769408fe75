// The contents of the side bar and the status bar. All but the last need an open file.
#pragma once

#include "viewer/model/session.hpp"
#include "viewer/ui/dialogs.hpp"
#include "viewer/ui/viewport.hpp"

namespace lambent::viewer {

/// A part's name, or else its number and what else tells it apart.
std::string label_of(const Parts& parts, Part part);

void draw_selection_panel(Session& session, Dialogs& dialogs);
/// Also lists the lights and the emissive materials.
void draw_environment_panel(Session& session, Dialogs& dialogs);
void draw_part(Session& session, Dialogs& dialogs, Part part);
/// Draws the row that edits a material's emission.
void draw_emission(Session& session, Part part);
void draw_camera_panel(Session& session, Viewport& viewport);
void draw_render_panel(Session& session);
void draw_statistics(Session& session, const Viewport& viewport);
void draw_timeline(Session& session);

void draw_status_bar(Session& session, const Viewport& viewport);
/// Over the bottom of `area`.
void draw_notices(Notices& notices, Area area);
/// In a few words, such as "12 / 64 spp".
std::string progress_text(Session& session);
/// From 0 to 1.
float share_rendered(Session& session);

}  // namespace lambent::viewer
