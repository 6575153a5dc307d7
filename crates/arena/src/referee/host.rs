//! The server in which a referee runs, which may itself be one of the bots.

use std::net::{IpAddr, SocketAddr, UdpSocket};

use tokio::sync::watch;
use url::Url;

use super::address::look_up;
use super::blame::Failure;
use crate::pool::Pool;
use crate::wire::referee::FaultCode;
use crate::wire::{ErrorCode, Problem};

/// What a referee knows of its own server, so that it does not blame a bot for the server's load or shutdown.
pub struct Host {
    /// The addresses on which the server listens.
    pub addresses: Vec<SocketAddr>,
    pub is_stopping: watch::Receiver<bool>,
}

impl Host {
    /// Describes the server's own trouble, if that is why a call to `url` failed. It is an error if the
    /// server is stopping and the bot was unavailable.
    pub(super) async fn own_trouble(
        &self,
        url: &Url,
        failure: &Failure,
        pool: &Pool,
    ) -> Result<Option<String>, Problem> {
        // The bot may be this server under any name, such as a proxy's.
        let is_unavailable = failure.hiccup.is_some();
        if is_unavailable && *self.is_stopping.borrow() {
            let detail = "The server is stopping, so it gives no verdict on a bot that it cannot reach.";
            return Err(Problem::new(ErrorCode::Overloaded, detail));
        }

        let is_from_load = is_unavailable || failure.code == FaultCode::Timeout && pool.is_congested();
        let is_own = is_from_load && self.serves(url).await;
        Ok(is_own.then(|| "it is too busy to play as its own bot".to_owned()))
    }

    /// Whether `url` leads to this server.
    async fn serves(&self, url: &Url) -> bool {
        let on_port = self.addresses.iter().filter(|own| Some(own.port()) == url.port_or_known_default());
        let listening: Vec<IpAddr> = on_port.map(SocketAddr::ip).collect();
        // This server speaks plain HTTP, so a call by HTTPS fails however idle it is.
        if listening.is_empty() || url.scheme() != "http" {
            return false;
        }

        // Only an address of this machine can be bound.
        let is_local = |address: &IpAddr| address.is_loopback() || UdpSocket::bind((*address, 0)).is_ok();
        let is_listened_on =
            |address: &IpAddr| listening.iter().any(|own| own.is_unspecified() || own == address);
        let addresses = look_up(url).await;
        addresses.iter().all(is_local) && addresses.iter().any(is_listened_on)
    }
}
